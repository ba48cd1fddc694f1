'use client';

import { Popover } from '@base-ui/react/popover';
import { Bookmark, X } from 'lucide-react';
import { useState } from 'react';
import type { SavedView } from '@/lib/model/explore';
import { put, useAction } from '../ui/api';
import { Button, buttonClass } from '../ui/button';
import { Link } from '../ui/link';
import { NameForm } from '../ui/name-form';
import { ErrorLine } from '../ui/states';
import { useReopening } from '../ui/use-draft';
import { savedViewUrl } from './links';

type View = Omit<SavedView, 'name'>;

const DRAFT_KEY = 'view';

export function SaveView({ view, saved }: { view: View; saved: SavedView[] }) {
  const [isOpen, setOpen] = useState(false);
  useReopening(DRAFT_KEY, () => setOpen(true));
  const save = (name: string) => put('/api/ui/saved-views', { ...view, name }).then(() => setOpen(false));
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className={buttonClass()}>
        <Bookmark aria-hidden /> Save view
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner sideOffset={6} align="end" collisionPadding={16} className="z-30">
          <Popover.Popup aria-label="Save view" className="w-80 max-w-(--available-width) floating p-1.5">
            <NameForm
              draftKey={DRAFT_KEY}
              label="Name of the view"
              placeholder="Name this view"
              taken={saved.map(({ name }) => name)}
              save={save}
            />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

export function SavedViews({ view, saved }: { view: View | null; saved: SavedView[] }) {
  const { run, error } = useAction();
  if (saved.length === 0) return null;
  const current = view && savedViewUrl({ ...view, name: '' });
  return (
    <nav aria-label="Saved views" className="flex flex-wrap items-center gap-1.5">
      <span className="text-xs text-muted">Saved</span>
      {saved.map((one) => (
        <span
          key={one.name}
          className="flex items-center rounded-md border pl-2.5 has-aria-[current=true]:bg-accent-soft"
        >
          <Link
            href={savedViewUrl(one)}
            aria-current={savedViewUrl(one) === current}
            className="link max-w-64 truncate"
          >
            {one.name}
          </Link>
          <Button
            look="ghost"
            label={`Remove ${one.name}`}
            onClick={() => run(() => put('/api/ui/saved-views/remove', { name: one.name }))}
          >
            <X />
          </Button>
        </span>
      ))}
      <ErrorLine>{error}</ErrorLine>
    </nav>
  );
}
