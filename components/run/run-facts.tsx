'use client';

import { Popover } from '@base-ui/react/popover';
import type { ReactNode } from 'react';
import { formatScore, formatUsd } from '@/lib/display/numbers';
import { term } from '@/lib/filter/edit';
import type { GradeView, RunDetail } from '@/lib/model/reports';
import { FINISHED_GRADER } from '@/lib/model/result';
import { describeTokens } from '../runs/run-figures';
import { Link } from '../ui/link';
import { Facts } from '../ui/page';
import { StatusLabel } from '../ui/status';
import { runsUrl, url } from '../ui/urls';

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
      `${describeTokens(run.tokens)}: ${origin}${run.tokensArePartial ? ', and a lower bound because the file lacks some final counts' : ''}.`,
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
    ['Grades', run.grades.length > 0 && run.grades.map((grade) => <Grade key={JSON.stringify(grade)} grade={grade} />)],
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
            className="max-h-(--available-height) w-[min(38rem,90vw)] overflow-y-auto rounded-lg border border-edge bg-page p-4 shadow-xl outline-none"
          >
            <Facts facts={facts} className="gap-y-1.5" />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Grade({ grade: { grader, verdict, score, scores, reason, error, costUsd } }: { grade: GradeView }) {
  const figures = [...(score === null ? [] : [['score', score] as const]), ...Object.entries(scores)].map(
    ([name, value]) => `${name} ${formatScore(value)}`,
  );
  return (
    <div className="not-first:mt-1.5">
      <p className="flex flex-wrap gap-x-2 text-muted">
        <StatusLabel status={verdict} />
        {[
          grader === FINISHED_GRADER ? 'says only whether it finished' : `grader: ${grader}`,
          ...figures,
          ...(costUsd === null ? [] : [`its row says ${formatUsd(costUsd)}`]),
        ].join(' · ')}
      </p>
      <p className="whitespace-pre-wrap">{[reason, error].filter(Boolean).join('\n')}</p>
    </div>
  );
}
