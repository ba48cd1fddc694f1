'use client';

import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { term } from '@/lib/filter/edit';
import type { SavedFilter } from '@/lib/model/notes';
import { useFetched } from '../ui/api';
import { Modal } from '../ui/dialog';
import { OptionSearch } from '../ui/option-search';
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
  const [text, setText] = useState('');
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

  return (
    <Modal label="Go to" onClose={onClose}>
      <OptionSearch
        label="Go to"
        listLabel="Places"
        placeholder="A page, suite, model, case, saved filter, or words to search for"
        text={text}
        options={entries.map((one) => ({
          key: one.kind + one.name,
          name: one.name,
          detail: one.kind,
          choose: () => choose(one),
        }))}
        onType={setText}
      />
    </Modal>
  );
}
