'use client';

import type { ComponentProps } from 'react';
import { armKey } from '@/lib/features/benchmarks/arms';
import type { Arm } from '@/lib/features/benchmarks/types/leaderboard';
import type { ScoreBoard } from '@/lib/features/benchmarks/types/scores';
import { formatP } from '@/lib/features/benchmarks/words/comparison';
import { describeScoreRank, formatScoreGap, formatScoreInterval } from '@/lib/features/benchmarks/words/scores';
import { formatCount, formatScore, plural } from '@/lib/util/numbers';
import { AxisLabels, IntervalPlot, linearScale } from '../charts/range-plot';
import { badgeClass } from '../ui/badge';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { splitInterval } from '../ui/table/columns';
import { useModelColour } from '../ui/viewer';
import { ArmTable } from './arm-table';
import { duration, type Figure, figure, MEAN_COST, TOTAL_COST } from './figure-table';
import { compareUrl, HAS_SCORE } from './links';

type ScoreLeaderboardProps = Omit<ComponentProps<typeof ArmTable>, 'columns' | 'status'> & { board: ScoreBoard };

export function ScoreLeaderboard({ board, ...table }: ScoreLeaderboardProps) {
  const colourOf = useModelColour();
  const byArm = new Map(board.arms.map((arm) => [armKey(arm), arm]));
  const find = (arm: Arm) => byArm.get(armKey(arm));
  const [best] = board.arms;
  const [low, high] = board.scale;
  const steps = (high - low) % 5 === 0 ? 5 : 4;
  const ticks =
    high > low ? Array.from({ length: steps + 1 }, (_, step) => low + ((high - low) * step) / steps) : [low];
  const axis = { scale: linearScale(low, high), ticks };

  const formatRank = (arm: Arm) => {
    const scored = find(arm);
    return scored?.standing ? describeScoreRank(scored, board) : null;
  };
  function rank(arm: Arm) {
    const { standing, againstBest } = find(arm) ?? {};
    const look = badgeClass(standing === 'best' || standing === 'tied' ? 'accent' : 'plain');
    if (!best || !againstBest) return standing && <span className={look}>{formatRank(arm)}</span>;
    const { difference, cases, adjustedP } = againstBest;
    return (
      <Link
        href={compareUrl(best, arm, table.filter)}
        title={`${formatScoreGap(difference)} against the first arm, on ${plural(cases, 'shared case')}; Holm-adjusted p ${formatP(adjustedP)}`}
        className={cx(look, 'hover:underline')}
      >
        {formatRank(arm)}
      </Link>
    );
  }
  const countMissing = (arm: Arm) => find(arm)?.withoutScore ?? arm.results - arm.skipped;
  const getInterval = (arm: Arm) => find(arm)?.interval ?? null;
  const columns: Figure<Arm>[] = [
    figure('Mean score', (arm) => find(arm)?.mean ?? null, formatScore, { isMain: true }),
    {
      name: '95% interval',
      canSort: false,
      value: (arm) => getInterval(arm)?.join(' to ') ?? null,
      parts: splitInterval(getInterval),
      text: (arm) => formatScoreInterval(getInterval(arm)).replace(' to ', low < 0 ? ' to ' : '–'),
      plot: {
        axis: <AxisLabels axis={axis} format={(tick) => String(Number(tick.toPrecision(3)))} />,
        of: (arm) => (
          <IntervalPlot
            axis={axis}
            colour={colourOf(arm.model)}
            value={find(arm)?.mean ?? null}
            interval={getInterval(arm)}
          />
        ),
      },
    },
    figure('Scored', (arm) => find(arm)?.scored ?? 0, formatCount, { terms: HAS_SCORE }),
    figure('No score', countMissing, formatCount, {
      isCalledFor: (arm) => countMissing(arm) > 0,
      terms: '-score>=0 -score<0 -verdict:skipped',
    }),
    duration('Mean latency', (arm) => arm.meanLatencyMs),
    MEAN_COST,
    { ...TOTAL_COST, isMinor: true },
  ];
  const status = Boolean(best?.standing) && { name: 'Rank', value: formatRank, cell: rank, canSort: false };
  return <ArmTable {...table} status={status} columns={columns} />;
}
