'use client';

import { useRouter } from 'next/navigation';
import { type KeyboardEvent, useId, useState } from 'react';
import { term } from '@/lib/filter/edit';
import type { SavedFilter } from '@/lib/model/notes';
import { useFetched } from '../ui/api';
import { Modal } from '../ui/dialog';
import { runsUrl, suiteUrl, url } from '../ui/urls';
import { useView } from '../ui/use-view';
import { carryFilter, INNER_PAGES, PAGES } from './pages';
import { switchTheme } from './theme';
import { useFilterUrl } from './use-filter-url';

const MAX_ENTRIES_PER_KIND = 6;
const TYPING_PAUSE_MS = 80;

interface Entry {
  kind: string;
  name: string;
  /** An address, or something to do. */
  to: string | (() => void);
}

function useStored(field: string, typed: string): string[] {
  const { data = [] } = useFetched<string[]>(typed ? url('/api/ui/values', { field, typed }) : null, TYPING_PAUSE_MS);
  return data.slice(0, MAX_ENTRIES_PER_KIND);
}

export function Palette({
  saved,
  onShortcuts,
  onClose,
}: {
  saved: SavedFilter[];
  onShortcuts(): void;
  onClose(): void;
}) {
  const router = useRouter();
  const { filter } = useView();
  const urlWith = useFilterUrl();
  const listId = useId();
  const [text, setText] = useState('');
  const [active, setActive] = useState(0);
  const typed = text.trim();
  const fixed: Entry[] = [
    ...[...PAGES, ...INNER_PAGES].map(({ path, name }) => ({
      kind: 'Page',
      name,
      to: url(path, { filter: carryFilter(path, filter) }),
    })),
    ...saved.map((one) => ({ kind: 'Saved filter', name: one.name, to: urlWith(one.filter) })),
    { kind: 'Runs', name: 'Failed in the latest batch', to: runsUrl('status:failed batch:latest') },
    { kind: 'Action', name: 'Switch theme', to: switchTheme },
    { kind: 'Action', name: 'Keyboard shortcuts', to: onShortcuts },
  ];
  const entries: Entry[] = [
    ...fixed.filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase())),
    ...useStored('suite', typed).map((name) => ({ kind: 'Suite', name, to: suiteUrl(name) })),
    ...useStored('model', typed).map((name) => ({ kind: 'Model', name, to: runsUrl(term('model', name)) })),
    ...useStored('case', typed).map((name) => ({ kind: 'Case', name, to: runsUrl(term('case', name)) })),
    ...(typed ? [{ kind: 'Search the runs', name: typed, to: runsUrl(typed) }] : []),
  ];

  function choose({ to }: Entry) {
    onClose();
    if (typeof to === 'string') router.push(to);
    else to();
  }

  function onKeyDown(event: KeyboardEvent) {
    const entry = entries[active];
    if (event.key === 'Enter' && entry) choose(entry);
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      const next = (active + (event.key === 'ArrowDown' ? 1 : entries.length - 1)) % entries.length;
      setActive(next);
      document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: 'nearest' });
    } else return;
    event.preventDefault();
  }

  return (
    <Modal label="Go to" onClose={onClose}>
      <input
        role="combobox"
        aria-label="Go to"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={`${listId}-${active}`}
        autoComplete="off"
        spellCheck={false}
        placeholder="A page, suite, model, case, saved filter, or words to search for"
        className="h-12 w-full border-b px-4 text-base outline-none"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id={listId} role="listbox" aria-label="Places" className="max-h-[60dvh] overflow-y-auto p-1.5">
        {entries.map((entry, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the field above takes the keys
          <div
            key={entry.kind + entry.name}
            id={`${listId}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => choose(entry)}
            className="flex min-h-8 cursor-pointer items-center justify-between gap-4 rounded-md px-2.5 py-1 hover:bg-hover aria-selected:bg-accent-soft"
          >
            <span className="min-w-0 wrap-anywhere">{entry.name}</span>
            <span className="shrink-0 text-xs text-muted">{entry.kind}</span>
          </div>
        ))}
      </div>
    </Modal>
  );
}
