'use client';

import { type KeyboardEvent, useId, useState } from 'react';
import type { MoveTarget } from '@/lib/features/failures/review/types';
import { KIND_WORDS } from '@/lib/features/failures/words';
import { NAMED_FAULTS, type NamedFault } from '@/lib/model/cause';
import { formatCount } from '@/lib/util/numbers';
import { useFetched } from '../../ui/api';
import { Modal } from '../../ui/dialog';
import { Sentence } from '../../ui/sentence';
import { ErrorLine } from '../../ui/states';
import { url } from '../../ui/urls';
import type { Decision } from './use-review';

const TYPING_PAUSE_MS = 80;

const FAULT_WORDS: Record<NamedFault, string> = {
  agent: 'The agent’s mistake',
  environment: 'The environment’s fault',
  grader: 'The case’s or grader’s fault',
};

interface Entry {
  name: string;
  detail: string;
  decision: Decision;
}

/** Existing groups first, so that Enter on a name that is already there does not make its twin. */
function listEntries(targets: MoveTarget[], typed: string): Entry[] {
  const isTaken = targets.some(({ name }) => name.toLowerCase() === typed.toLowerCase());
  return [
    ...targets.map(({ id, name, kind, count, isRule }) => ({
      name,
      detail: isRule ? 'The rule’s choice' : `${KIND_WORDS[kind]} · ${formatCount(count)}`,
      decision: { group: id },
    })),
    ...(typed && !isTaken ? NAMED_FAULTS : []).map((fault) => ({
      name: `New group “${typed}”`,
      detail: FAULT_WORDS[fault],
      decision: { name: typed, fault },
    })),
  ];
}

interface MoveProps {
  id: string;
  error: string | null;
  onChoose(decision: Decision): void;
  onClose(): void;
}

export function MoveDialog({ id, error, onChoose, onClose }: MoveProps) {
  const listId = useId();
  const [text, setText] = useState('');
  const [active, setActive] = useState(0);
  const typed = text.trim();
  const address = url(`/api/ui/failures/${id}/targets`, { typed });
  const targets = useFetched<MoveTarget[]>(address, typed ? TYPING_PAUSE_MS : 0);
  // The earlier list stays in view while the next one loads, but Enter waits for the one that matches.
  const [shown, setShown] = useState(targets.data);
  if (targets.data && targets.data !== shown) setShown(targets.data);
  const entries = shown ? listEntries(shown, typed) : [];

  function onKeyDown(event: KeyboardEvent) {
    const entry = entries[active];
    if (!entry || !targets.data) return;
    if (event.key === 'Enter') onChoose(entry.decision);
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      const next = (active + (event.key === 'ArrowDown' ? 1 : entries.length - 1)) % entries.length;
      setActive(next);
      document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: 'nearest' });
    } else return;
    event.preventDefault();
  }

  return (
    <Modal label="Move to another group" onClose={onClose}>
      <input
        role="combobox"
        aria-label="Group"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={entries[active] && `${listId}-${active}`}
        autoComplete="off"
        maxLength={200}
        placeholder="Find a group, or name a new one"
        className="h-12 w-full border-b px-4 text-base outline-none"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div
        id={listId}
        role="listbox"
        aria-label="Groups"
        aria-busy={!targets.data}
        className="max-h-[60dvh] overflow-y-auto p-1.5 empty:hidden"
      >
        {entries.map(({ name, detail, decision }, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the field above takes the keys
          <div
            key={JSON.stringify(decision)}
            id={`${listId}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => onChoose(decision)}
            className="flex cursor-pointer justify-between gap-x-4 rounded-md px-2.5 py-1.5 hover:bg-hover aria-selected:bg-accent-soft max-sm:flex-col sm:items-baseline"
          >
            <span className="line-clamp-2 wrap-anywhere">
              <Sentence text={name} />
            </span>
            <span className="shrink-0 text-xs text-muted tabular-nums">{detail}</span>
          </div>
        ))}
      </div>
      <div className="px-4 py-2.5 text-muted empty:hidden">
        <ErrorLine>{error ?? targets.error}</ErrorLine>
        {entries.length === 0 &&
          !targets.error &&
          (targets.data ? 'There is no other group. Type a name to make one.' : 'Loading…')}
      </div>
    </Modal>
  );
}
