'use client';

import { Dialog as Base } from '@base-ui/react/dialog';
import type { ReactNode } from 'react';
import { Button } from './button';
import { cx } from './cx';
import { ErrorLine } from './states';
import type { Draft } from './use-draft';

/** `label` names a dialog that has no title. Its height changes as the user types, so it is anchored at the top. */
export function Modal({ label, onClose, children }: { label?: string; onClose(): void; children: ReactNode }) {
  return (
    <Base.Root open onOpenChange={(isOpen) => isOpen || onClose()}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 z-50 bg-[#0008]" />
        <Base.Popup
          aria-label={label}
          className={cx(
            'fixed left-1/2 z-50 w-[min(44rem,calc(100vw-2rem))] -translate-x-1/2 rounded-xl border border-edge bg-page shadow-2xl outline-none',
            label ? 'top-[12dvh]' : 'top-1/2 -translate-y-1/2',
          )}
        >
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="flex flex-col gap-1 text-xs font-medium text-muted *:text-sm *:font-normal *:text-ink">
      {label}
      {children}
    </label>
  );
}

interface FormDialogProps {
  title: string;
  description: ReactNode;
  submit: string;
  isDangerous?: boolean;
  isBusy?: boolean;
  error?: string | null;
  /** Cancel discards it. Closing the dialog in any other way keeps it. */
  draft?: Pick<Draft, 'isRestored' | 'discard'>;
  onSubmit(form: FormData): void;
  onClose(): void;
  children?: ReactNode;
}

export function FormDialog({
  title,
  description,
  submit,
  isDangerous,
  isBusy,
  error,
  draft,
  onSubmit,
  onClose,
  children,
}: FormDialogProps) {
  return (
    <Modal onClose={onClose}>
      <form
        className="flex max-h-[88dvh] flex-col"
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
          event.preventDefault();
          if (!isBusy) event.currentTarget.requestSubmit();
        }}
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit(new FormData(event.currentTarget));
        }}
      >
        <div className="px-5 pt-4 pb-3 wrap-anywhere">
          <Base.Title className="text-base font-semibold">{title}</Base.Title>
          <Base.Description className="text-muted">{description}</Base.Description>
        </div>
        {children && <div className="flex flex-col gap-4 overflow-y-auto px-5 pb-4">{children}</div>}
        <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">
          <div className="grow basis-48 empty:hidden">
            <ErrorLine>{error}</ErrorLine>
            {draft?.isRestored && !error && (
              <p className="text-muted">Not saved yet. Cancel discards what you typed.</p>
            )}
          </div>
          <div className="flex gap-2">
            <Button
              onClick={() => {
                draft?.discard();
                onClose();
              }}
            >
              Cancel
            </Button>
            <Button type="submit" look={isDangerous ? 'danger' : 'primary'} disabled={isBusy}>
              {submit}
            </Button>
          </div>
        </div>
      </form>
    </Modal>
  );
}
