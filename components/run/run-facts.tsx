'use client';

import { Popover } from '@base-ui/react/popover';
import type { ReactNode } from 'react';
import type { RunDetail } from '@/lib/features/runs/types';
import { describeTokens } from '@/lib/features/words';
import { term } from '@/lib/filter/edit';
import { totalTokens } from '@/lib/model/tokens';
import { Link } from '../ui/link';
import { Facts } from '../ui/page';
import { runsUrl, url } from '../ui/urls';
import { Grades } from './grades';

const filterLink = (field: string, value: string | null) =>
  value && (
    <Link href={runsUrl('', term(field, value))} className="underline underline-offset-2">
      {value}
    </Link>
  );

export function RunFacts({ run }: { run: RunDetail }) {
  const origin = run.tokensFrom === 'stated' ? 'the totals that the run states' : 'the sum of its model calls';
  const facts: [string, ReactNode][] = [
    [
      'Tokens',
      totalTokens(run.tokens) === null
        ? 'Not in its files.'
        : `${describeTokens(run.tokens)}: ${origin}${run.tokensArePartial ? ', and a lower bound because the file lacks some final counts' : ''}.`,
    ],
    [
      'Unattributed',
      run.unattributed && `${describeTokens(run.unattributed)}: stated, but in no model call that the files show.`,
    ],
    [
      'Cost',
      run.costUsd === null
        ? 'Unknown: none was reported, and it could not be estimated.'
        : run.costIsEstimate
          ? 'Estimated from list prices, call by call.'
          : 'As reported.',
    ],
    ['Grades', run.grades.length > 0 && <Grades key="grades" grades={run.grades} costUsd={run.costUsd} />],
    ['Suite', filterLink('suite', run.suite)],
    ['Case', filterLink('case', run.case)],
    ['Batch', filterLink('batch', run.batch)],
    ['Tags', run.tags.join(', ')],
    ['Folder', run.cwd],
    ['Permission mode', run.permissionMode],
    ['Session', run.externalId],
    [
      'Sources',
      run.sources.map(({ id, name }) => (
        <Link key={id} href={url('/sources', { search: id })} className="block underline underline-offset-2">
          {name}
        </Link>
      )),
    ],
  ];
  return (
    <Popover.Root>
      <Popover.Trigger className="link-accent">Details</Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner sideOffset={6} collisionPadding={16} className="z-30">
          <Popover.Popup
            aria-label="Run details"
            className="max-h-(--available-height) w-[min(38rem,90vw)] overflow-y-auto floating p-4"
          >
            <Facts facts={facts} className="gap-y-1.5" />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
