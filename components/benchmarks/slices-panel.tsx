'use client';

import { useRouter } from 'next/navigation';
import { armKey } from '@/lib/features/benchmarks/arms';
import { TIER } from '@/lib/features/benchmarks/slices';
import type { Arm, Slice, SuiteReport } from '@/lib/features/benchmarks/types/leaderboard';
import { describePasses } from '@/lib/features/benchmarks/words/arms';
import { capitalise } from '@/lib/features/words';
import { metaTerm } from '@/lib/filter/edit';
import { groupBy } from '@/lib/util/collections';
import { formatInterval, formatPercent, UNKNOWN } from '@/lib/util/numbers';
import { Link } from '../ui/link';
import { Panel } from '../ui/page';
import { type Column, numberColumn } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { useView } from '../ui/use-view';
import { useModelColour } from '../ui/viewer';
import { ArmLabel, GraderMarks } from './arm-label';
import { ARM_COLUMN, type ArmsView } from './arm-table';
import { duration, FigureTable, rateColumns, TOTAL_COST } from './figure-table';
import { armUrl } from './links';

/** With more rows than this, the table pivots to one row per arm and one column per value. */
const MAX_ROWS = 12;

const formatSlice = (value: string | null) => value ?? '(not stated)';

export function SlicesPanel({
  report: { slicedBy, slices, metadataKeys },
  arms,
  filter,
}: ArmsView & { report: SuiteReport }) {
  const [view, router, colourOf] = [useView(), useRouter(), useModelColour()];
  if (slicedBy === null) return null;
  const batchesByArm = new Map(arms.map((arm) => [armKey(arm), arm.batches]));
  const hrefOf = (slice: Slice, terms = '') =>
    armUrl(
      { ...slice, batches: batchesByArm.get(armKey(slice)) ?? [] },
      filter,
      metaTerm(slicedBy, slice.value),
      terms,
    );
  const picker = metadataKeys.length > 1 && (
    <select
      aria-label="Slice by"
      value={slicedBy}
      onChange={({ target }) => router.push(view.with({ by: target.value }), { scroll: false })}
      className="field h-7 w-auto text-ink"
    >
      {[...new Set([...metadataKeys, slicedBy])].map((key) => (
        <option key={key}>{key}</option>
      ))}
    </select>
  );
  const label = `By ${slicedBy}`;
  const valueHeading = {
    name: capitalise(slicedBy),
    value: ({ value }: Slice) => formatSlice(value),
    cell: (slice: Slice) => (
      <span className="flex items-center gap-2">
        <Link href={hrefOf(slice)} className="link truncate">
          {formatSlice(slice.value)}
        </Link>
        <GraderMarks of={slice} />
      </span>
    ),
  };
  return (
    <Panel title={label} aside={picker}>
      {arms.length === 1 || slices.length <= MAX_ROWS || slicedBy === TIER ? (
        <FigureTable<Slice>
          label={label}
          rows={slices}
          getKey={(slice) => armKey(slice) + JSON.stringify(slice.value)}
          headings={arms.length > 1 ? [valueHeading, ARM_COLUMN] : [valueHeading]}
          columns={[
            ...rateColumns((slice: Slice) => colourOf(slice.model)),
            duration('Total time', (slice) => slice.totalLatencyMs),
            TOTAL_COST,
          ]}
          hrefOf={hrefOf}
        />
      ) : (
        <SliceMatrix label={label} arms={arms} slices={slices} hrefOf={hrefOf} />
      )}
    </Panel>
  );
}

function SliceMatrix({
  label,
  arms,
  slices,
  hrefOf,
}: {
  label: string;
  arms: Arm[];
  slices: Slice[];
  hrefOf(slice: Slice): string;
}) {
  const columns = [...groupBy(slices, ({ value }) => value)].map(([value, own]): Column<Arm> => {
    const byArm = new Map(own.map((slice) => [armKey(slice), slice]));
    const getRate = (arm: Arm) => byArm.get(armKey(arm))?.passRate ?? null;
    return {
      ...numberColumn(formatSlice(value), getRate, formatPercent, { unit: 'pass rate' }),
      headerClass: 'max-w-40 truncate',
      cell(arm) {
        const slice = byArm.get(armKey(arm));
        if (!slice) return UNKNOWN;
        return (
          <Link
            href={hrefOf(slice)}
            title={slice.interval ? `95% interval ${formatInterval(slice.interval)}` : undefined}
          >
            <span className="font-medium">{slice.passRate !== null && formatPercent(slice.passRate)}</span>{' '}
            <span className="text-xs text-muted">({describePasses(slice)})</span>
          </Link>
        );
      },
    };
  });
  const cell = (arm: Arm) => (
    <span className="flex items-center gap-2">
      <ArmLabel arm={arm} />
      <GraderMarks of={arm} />
    </span>
  );
  return (
    <DataTable<Arm>
      label={label}
      columns={[{ ...ARM_COLUMN, cell }, ...columns]}
      rows={arms}
      getKey={armKey}
      isSortable
    />
  );
}
