'use client';

import { Menu } from '@base-ui/react/menu';
import { Check } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cx } from './cx';

export const MENU_ITEM =
  'cursor-pointer rounded px-2 py-1 outline-none data-disabled:text-muted data-highlighted:bg-hover';

export function MenuPopup({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <Menu.Portal>
      <Menu.Positioner align="end" sideOffset={4} className="z-30">
        <Menu.Popup className={cx('floating max-h-(--available-height) overflow-y-auto p-1', className)}>
          {children}
        </Menu.Popup>
      </Menu.Positioner>
    </Menu.Portal>
  );
}

export function MenuCheck({ children, ...props }: ComponentProps<typeof Menu.CheckboxItem>) {
  return (
    <Menu.CheckboxItem {...props} className={cx(MENU_ITEM, 'flex items-center justify-between')}>
      {children}
      <Menu.CheckboxItemIndicator>
        <Check aria-hidden className="size-3.5 text-accent" />
      </Menu.CheckboxItemIndicator>
    </Menu.CheckboxItem>
  );
}
