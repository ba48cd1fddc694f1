import type { ReactNode } from 'react';
import type { ComparedRun } from '@/lib/features/runs/compare/types';
import { runName } from '@/lib/features/words';
import { totalTokens } from '@/lib/model/tokens';
import { formatCount, formatDuration, formatTokens, formatUsd } from '@/lib/util/numbers';
import { RunCost, RunTokens } from '../runs/run-figures';
import { Badge } from '../ui/badge';
import { RunLabels } from '../ui/batch-name';
import { Link } from '../ui/link';
import { Sentence } from '../ui/sentence';
import { StatusLabel } from '../ui/status';
import { runUrl } from '../ui/urls';
import { ModelName } from '../ui/viewer';

interface Measure {
  label: string;
  of(run: ComparedRun): number | null;
  format(value: number | null): string;
  /** Renders a figure that has its own markers, such as `~` for an estimate. */
  show?(run: ComparedRun): ReactNode;
}

const MEASURES: Measure[] = [
  { label: 'Tool calls', of: (run) => run.toolCalls, format: formatCount },
  { label: 'Errors', of: (run) => run.toolErrors, format: formatCount },
  {
    label: 'Tokens',
    of: (run) => totalTokens(run.tokens),
    format: formatTokens,
    show: (run) => <RunTokens run={run} />,
  },
  { label: 'Cost', of: (run) => run.costUsd, format: formatUsd, show: (run) => <RunCost run={run} /> },
  { label: 'Time', of: (run) => run.durationMs, format: formatDuration },
];

function formatDifference({ of, format }: Measure, run: ComparedRun, from: ComparedRun): string | null {
  const [own, other] = [of(run), of(from)];
  if (own === null || other === null) return null;
  return own === other ? 'same' : `${own > other ? '+' : '−'}${format(Math.abs(own - other))}`;
}

function Card({ letter, run, from }: { letter: string; run: ComparedRun; from?: ComparedRun }) {
  return (
    <section aria-label={`Run ${letter}`} className="flex min-w-0 flex-col gap-1 px-4 py-3">
      <div className="flex items-center gap-2.5">
        <Badge>{letter}</Badge>
        <StatusLabel status={run.status} />
        <h2 title={run.title} className="truncate text-base font-semibold">
          <Link href={runUrl(run.id)}>{runName(run)}</Link>
        </h2>
      </div>
      <p className="flex gap-3">
        <ModelName model={run.model} />
        <span className="truncate text-muted">
          <RunLabels run={run} />
        </span>
      </p>
      {run.reason && (
        <p className="text-bad wrap-anywhere">
          <Sentence text={run.reason} />
        </p>
      )}
      <dl className="mt-auto grid grid-cols-3 gap-x-3 gap-y-1 pt-1 xl:flex xl:gap-x-7 tabular-nums">
        {MEASURES.map((measure) => (
          <div key={measure.label}>
            <dt className="text-xs text-muted">{measure.label}</dt>
            <dd className="font-medium whitespace-nowrap">
              {measure.show?.(run) ?? measure.format(measure.of(run))}{' '}
              {from && (
                <span title="Against A" className="text-xs font-normal text-muted">
                  {formatDifference(measure, run, from)}
                </span>
              )}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function RunCards({ a, b }: { a: ComparedRun; b: ComparedRun }) {
  return (
    <div className="grid grid-cols-2 divide-x rounded-lg border">
      <Card letter="A" run={a} />
      <Card letter="B" run={b} from={a} />
    </div>
  );
}
