'use client';

import { useState } from 'react';
import type { MoveTarget } from '@/lib/features/failures/review/types';
import { KIND_WORDS } from '@/lib/features/failures/words';
import { NAMED_FAULTS, type NamedFault } from '@/lib/model/cause';
import { formatCount } from '@/lib/util/numbers';
import { useFetched } from '../../ui/api';
import { Modal } from '../../ui/dialog';
import { OptionSearch } from '../../ui/option-search';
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
  const [text, setText] = useState('');
  const typed = text.trim();
  const address = url(`/api/ui/failures/${id}/targets`, { typed });
  const targets = useFetched<MoveTarget[]>(address, typed ? TYPING_PAUSE_MS : 0);
  // The earlier list stays in view while the next one loads.
  const [shown, setShown] = useState(targets.data);
  if (targets.data && targets.data !== shown) setShown(targets.data);
  const entries = shown ? listEntries(shown, typed) : [];

  return (
    <Modal label="Move to another group" onClose={onClose}>
      <OptionSearch
        label="Group"
        listLabel="Groups"
        placeholder="Find a group, or name a new one"
        maxLength={200}
        text={text}
        options={entries.map(({ name, detail, decision }) => ({
          key: JSON.stringify(decision),
          name: <Sentence text={name} />,
          detail,
          choose: () => onChoose(decision),
        }))}
        isStale={!targets.data}
        onType={setText}
      />
      <div className="px-4 py-2.5 text-muted empty:hidden">
        <ErrorLine>{error ?? targets.error}</ErrorLine>
        {entries.length === 0 &&
          !targets.error &&
          (targets.data ? 'There is no other group. Type a name to make one.' : 'Loading…')}
      </div>
    </Modal>
  );
}
