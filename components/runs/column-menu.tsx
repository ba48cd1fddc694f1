'use client';

import { Menu } from '@base-ui/react/menu';
import { Check, Columns3 } from 'lucide-react';
import { buttonClass } from '../ui/button';
import { rememberInUrl, useView } from '../ui/use-view';
import { COLUMNS, columnOf, DEFAULT_COLUMNS } from './columns';

/** The title is the link to a run, so it always shows. */
export function useShownColumns(): string[] {
  const chosen = useView().search.get('columns')?.split(',') ?? DEFAULT_COLUMNS;
  return Object.keys(COLUMNS).filter((id) => id === 'title' || chosen.includes(id));
}

export function ColumnMenu() {
  const shown = useShownColumns();
  function show(id: string, isShown: boolean) {
    const columns = Object.keys(COLUMNS)
      .filter((other) => (other === id ? isShown : shown.includes(other)))
      .join();
    rememberInUrl({ columns: columns === DEFAULT_COLUMNS.join() ? null : columns });
  }
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className={buttonClass({ look: 'ghost' })}>
        <Columns3 aria-hidden /> Columns
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner align="end" sideOffset={4} className="z-30">
          <Menu.Popup className="max-h-(--available-height) w-44 overflow-y-auto rounded-lg border border-edge bg-page p-1 shadow-xl outline-none">
            {Object.keys(COLUMNS).map((id) => (
              <Menu.CheckboxItem
                key={id}
                checked={shown.includes(id)}
                disabled={id === 'title'}
                onCheckedChange={(isShown) => show(id, isShown)}
                className="flex cursor-pointer items-center justify-between rounded px-2 py-1 outline-none data-disabled:text-muted data-highlighted:bg-hover"
              >
                {columnOf(id).name}
                <Menu.CheckboxItemIndicator>
                  <Check className="size-3.5 text-accent" />
                </Menu.CheckboxItemIndicator>
              </Menu.CheckboxItem>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
