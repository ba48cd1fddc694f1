'use client';

import { describePasses, formatMeanCost, formatTotalCost } from '@/lib/display/arms';
import {
  formatCount,
  formatDuration,
  formatDurationTick,
  formatInterval,
  formatPercent,
  formatScore,
  formatUsdTick,
} from '@/lib/display/numbers';
import { armName } from '@/lib/display/words';
import type { Arm } from '@/lib/model/bench';
import { armKey } from '@/lib/stats/arms';
import { CHART_ROW_HEIGHT, type ChartRow, RowChart } from '../charts/row-chart';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { Table } from '../ui/page';
import { ModelName, useModelColour } from '../ui/viewer';
import { armUrl } from './links';

interface Column {
  name: string;
  text(arm: Arm): string;
  /** Narrows the link to the results that the figure counts. */
  terms?: string;
  /** Left out of a narrow window. */
  isMinor?: boolean;
  isShown?(arm: Arm): boolean;
}

const COLUMNS: Column[] = [
  { name: 'Pass rate', text: (arm) => formatPercent(arm.passRate, 1) },
  { name: '95% interval', text: (arm) => formatInterval(arm.interval) },
  { name: 'Passed', text: describePasses, terms: 'verdict:passed' },
  { name: 'Failed', text: (arm) => formatCount(arm.failed), terms: 'verdict:failed' },
  { name: 'Errored', text: (arm) => formatCount(arm.errored), terms: 'verdict:errored' },
  {
    name: 'Not graded',
    text: (arm) => formatCount(arm.skipped + arm.unscored),
    terms: 'verdict:skipped,unscored',
    isShown: (arm) => arm.skipped + arm.unscored > 0,
  },
  {
    name: 'Mean score',
    isMinor: true,
    text: (arm) => formatScore(arm.meanScore),
    isShown: (arm) => arm.meanScore !== null,
  },
  { name: 'Mean latency', text: (arm) => formatDuration(arm.meanLatencyMs) },
  { name: 'p95', isMinor: true, text: (arm) => formatDuration(arm.p95LatencyMs) },
  { name: 'Mean cost', text: formatMeanCost },
  { name: 'Total cost', isMinor: true, text: formatTotalCost },
];

function ArmLabel({ arm }: { arm: Arm }) {
  return (
    <span title={armName(arm)} className="flex min-w-0 items-center gap-1.5">
      <ModelName model={arm.model} />
      {arm.variant && <span className="shrink-0 text-muted">{arm.variant.slice(0, 40)}</span>}
    </span>
  );
}

export function Leaderboard({ suite, arms, filter }: { suite: string; arms: Arm[]; filter: string }) {
  const columns = COLUMNS.filter(({ isShown }) => !isShown || arms.some(isShown));
  const hasBatches = arms.some(({ batch }) => batch !== arms[0]?.batch);
  return (
    <>
      <ArmCharts arms={arms} filter={filter} />
      <Table label={`Arms of ${suite}`} className="border-t">
        <thead>
          <tr>
            <th>Arm</th>
            {columns.map(({ name, isMinor }) => (
              <th key={name} className={cx('num', isMinor && 'max-lg:hidden')}>
                {name}
              </th>
            ))}
            {hasBatches && <th>Batch</th>}
          </tr>
        </thead>
        <tbody>
          {arms.map((arm) => (
            <tr key={armKey(arm)} className="hover:bg-panel">
              <th scope="row" className="max-w-96 font-medium">
                <span className="flex items-center gap-2">
                  <Link href={armUrl(arm, filter)} className="link min-w-0">
                    <ArmLabel arm={arm} />
                  </Link>
                  {arm.modelIsGuess && (
                    <Link
                      href="/sources"
                      title="Named after its file. Correct it on the Sources page."
                      className="rounded border px-1 text-xs font-normal text-muted"
                    >
                      guessed
                    </Link>
                  )}
                </span>
              </th>
              {columns.map(({ name, text, terms, isMinor }, index) => (
                <td key={name} className={cx('num', index === 0 && 'font-semibold', isMinor && 'max-lg:hidden')}>
                  <Link href={armUrl(arm, filter, terms ?? '')} tabIndex={terms ? 0 : -1}>
                    {text(arm)}
                  </Link>
                </td>
              ))}
              {hasBatches && <td className="text-muted">{arm.batches.join(', ')}</td>}
            </tr>
          ))}
        </tbody>
      </Table>
      {arms.some(({ finishedOnly }) => finishedOnly) && (
        <p className="border-t px-4 py-2 text-xs text-muted">
          These rows' <code>success</code> says only that the run finished, not that its answer was right.
        </p>
      )}
    </>
  );
}

function ArmCharts({ arms, filter }: { arms: Arm[]; filter: string }) {
  const colourOf = useModelColour();
  const rowsOf = (figure: (arm: Arm) => Pick<ChartRow, 'value' | 'text' | 'interval'>): ChartRow[] =>
    arms.map((arm) => ({ name: armName(arm), colour: colourOf(arm.model), href: armUrl(arm, filter), ...figure(arm) }));
  const charts = [
    {
      label: 'Pass rate, with its 95% interval',
      rows: rowsOf((arm) => ({
        value: arm.passRate,
        interval: arm.interval,
        text: `${formatPercent(arm.passRate, 1)} (${describePasses(arm)})`,
      })),
      format: (share: number) => formatPercent(share),
      isShare: true,
    },
    {
      label: 'Mean cost',
      rows: rowsOf((arm) => ({ value: arm.meanCostUsd, text: formatMeanCost(arm) })),
      format: formatUsdTick,
    },
    {
      label: 'Mean latency',
      rows: rowsOf((arm) => ({ value: arm.meanLatencyMs, text: formatDuration(arm.meanLatencyMs) })),
      format: formatDurationTick,
    },
  ].filter(({ rows }) => rows.some(({ value }) => value !== null));
  if (charts.length === 0) return null;
  return (
    <div className="flex gap-3 pt-3 pr-1 pb-3 pl-4">
      <div className="max-w-[28%] shrink-0 pt-11">
        {arms.map((arm) => (
          <div key={armKey(arm)} style={{ height: CHART_ROW_HEIGHT }} className="flex items-center overflow-hidden">
            <ArmLabel arm={arm} />
          </div>
        ))}
      </div>
      {charts.map((chart) => (
        <figure key={chart.label} className="min-w-0" style={{ flex: chart.isShare ? 1.7 : 1 }}>
          <figcaption className="h-5 truncate pl-4 text-xs font-medium text-muted">{chart.label}</figcaption>
          <RowChart {...chart} />
        </figure>
      ))}
    </div>
  );
}
