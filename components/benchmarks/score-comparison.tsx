'use client';

import type { Comparison } from '@/lib/features/benchmarks/types/comparison';
import type { ScoreChange, ScoreComparison } from '@/lib/features/benchmarks/types/scores';
import { describeSide } from '@/lib/features/benchmarks/words/comparison';
import { describeScoreChange, formatScoreGap } from '@/lib/features/benchmarks/words/scores';
import { pinBatches } from '@/lib/filter/select';
import { formatScore, plural } from '@/lib/util/numbers';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { Panel, PanelNote } from '../ui/page';
import { type Column, numberColumn } from '../ui/table/columns';
import { DataTable, MAX_PLAIN_ROWS } from '../ui/table/data-table';
import { resultsUrl } from '../ui/urls';
import { batchesTerm, type ComparisonView, comparedCaseUrl, HAS_SCORE } from './links';

const TONES = { better: 'text-good', worse: 'text-bad', undecided: '' };

interface ScoreFiguresProps extends Pick<Comparison, 'baseline' | 'candidate'> {
  scores: ScoreComparison;
  view: ComparisonView;
}

export function ScoreFigures({ scores, baseline, candidate, view }: ScoreFiguresProps) {
  const columns: Column<ScoreChange>[] = [
    {
      name: 'Case',
      value: (change) => change.case,
      href: (change) => comparedCaseUrl(view, change.case),
      isRowHeading: true,
      isName: true,
      headerClass: 'w-full',
      cellClass: 'max-w-0 min-w-40 font-medium',
    },
    numberColumn('A', (change) => change.baseline, formatScore),
    numberColumn('B', (change) => change.candidate, formatScore),
    numberColumn('Change', (change) => change.candidate - change.baseline, formatScoreGap),
  ];
  function listCases(word: 'Lower' | 'Higher', sign: number) {
    const own = scores.changes.filter((change) => Math.sign(change.candidate - change.baseline) === sign);
    return (
      <Panel title={`${word} in B`} aside={plural(own.length, 'case')}>
        {own.length === 0 ? (
          <PanelNote>No case scored {word.toLowerCase()} in B.</PanelNote>
        ) : (
          <DataTable
            label={`Cases that scored ${word.toLowerCase()}`}
            columns={columns}
            rows={own}
            getKey={(change) => change.suite + change.case}
            isVirtual
            className={cx(own.length > MAX_PLAIN_ROWS && 'max-h-[80dvh]')}
          />
        )}
      </Panel>
    );
  }
  const sides = [
    { letter: 'A', side: baseline, mean: scores.baseline },
    { letter: 'B', side: candidate, mean: scores.candidate },
  ];
  return (
    <>
      <Panel title="Mean score, on the cases that both have one">
        <dl className="grid gap-x-8 gap-y-3 px-4 py-3 sm:grid-cols-3">
          {sides.map(({ letter, side, mean }) => (
            <div key={letter} className="min-w-0">
              <dt className="truncate text-muted" title={describeSide(side)}>
                <Link href={resultsUrl(pinBatches(side.filter, batchesTerm(side.batches)), HAS_SCORE)} className="link">
                  {letter}: {describeSide(side)}
                </Link>
              </dt>
              <dd className="text-lg font-semibold tabular-nums">{formatScore(mean)}</dd>
            </div>
          ))}
          <div>
            <dt className="text-muted">Change{scores.interval && ', with its interval'}</dt>
            <dd className={cx('text-lg font-semibold tabular-nums', TONES[scores.verdict])}>
              {describeScoreChange(scores)}
            </dd>
          </div>
        </dl>
      </Panel>
      <div className="grid items-start gap-5 lg:grid-cols-2">
        {listCases('Lower', -1)}
        {listCases('Higher', 1)}
      </div>
    </>
  );
}
