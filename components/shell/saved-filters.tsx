'use client';

import { Popover } from '@base-ui/react/popover';
import { Bookmark, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { SavedFilter } from '@/lib/model/notes';
import { put, useAction } from '../ui/api';
import { Button, buttonClass } from '../ui/button';
import { Link } from '../ui/link';
import { NameForm } from '../ui/name-form';
import { ErrorLine } from '../ui/states';
import { useReopening } from '../ui/use-draft';
import { useView } from '../ui/use-view';
import { useFilterUrl } from './use-filter-url';

const DRAFT_KEY = 'filter';

export function SavedFilters({ saved }: { saved: SavedFilter[] }) {
  const { filter } = useView();
  const urlWith = useFilterUrl();
  const [isOpen, setOpen] = useState(false);
  const { run, error } = useAction();
  const save = (one: SavedFilter) => put('/api/ui/saved-filters', one);
  useReopening(DRAFT_KEY, () => setOpen(true));
  const isSaved = saved.some((one) => one.filter === filter);
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger
        aria-label="Saved filters"
        title="Saved filters"
        className={buttonClass({ look: 'ghost', label: 'Saved filters' })}
      >
        <Bookmark className={isSaved ? 'fill-accent text-accent' : undefined} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner sideOffset={6} align="end" collisionPadding={16} className="z-30">
          <Popover.Popup
            aria-label="Saved filters"
            className="flex max-h-(--available-height) w-96 max-w-(--available-width) flex-col gap-1 overflow-y-auto floating p-1.5"
          >
            {saved.map(({ name, filter: own }) => (
              <div key={name} className="flex items-center rounded-md hover:bg-panel">
                <Link href={urlWith(own)} onClick={() => setOpen(false)} className="min-w-0 flex-1 px-2 py-1">
                  <span className="block truncate font-medium">{name}</span>
                  <code className="block truncate text-xs text-muted">{own}</code>
                </Link>
                <Button look="ghost" label={`Remove ${name}`} onClick={() => run(() => save({ name, filter: '' }))}>
                  <Trash2 />
                </Button>
              </div>
            ))}
            {filter && !isSaved && (
              <NameForm
                draftKey={DRAFT_KEY}
                label="Name"
                placeholder="Name the current filter"
                taken={saved.map(({ name }) => name)}
                save={(name) => save({ name, filter })}
              />
            )}
            {!filter && saved.length === 0 && (
              <p className="p-2 text-muted">Apply a filter, then save it here under a name.</p>
            )}
            <ErrorLine>{error}</ErrorLine>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
