'use client';

import { Check, X } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { FormEvent } from 'react';
import { armKey } from '@/lib/features/benchmarks/arms';
import { hasLimits } from '@/lib/features/benchmarks/choice';
import type { Arm, ArmId, Limits } from '@/lib/features/benchmarks/types/leaderboard';
import { describeCheapestOfBest, describeMisses } from '@/lib/features/benchmarks/words/arms';
import { Button } from '../ui/button';
import { Field } from '../ui/dialog';
import { Panel } from '../ui/page';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import type { Query } from '../ui/urls';
import { useView } from '../ui/use-view';
import { ARM_COLUMN, type ArmsView } from './arm-table';
import { LIMIT_PARAMETERS } from './limit-links';
import { armUrl } from './links';

/** `per` converts a limit to the field's unit, such as 100 for a share shown in percent. */
const FIELDS = [
  { limit: 'minPassRate', param: LIMIT_PARAMETERS.minPassRate, label: 'Min. pass rate (%)', per: 100, max: 100 },
  {
    limit: 'maxLatencyMs',
    param: LIMIT_PARAMETERS.maxLatencyMs,
    label: 'Max. mean latency (ms)',
    per: 1,
    max: undefined,
  },
  { limit: 'maxCostUsd', param: LIMIT_PARAMETERS.maxCostUsd, label: 'Max. mean cost ($)', per: 1, max: undefined },
] as const;

const withoutFloatNoise = (value: number) => Number(value.toPrecision(12));

interface RecommendationProps extends ArmsView {
  sentence: string;
  choice: ArmId | undefined;
  limits: Limits;
}

export function RecommendationPanel({ sentence, choice, limits, arms, filter }: RecommendationProps) {
  const [view, router] = [useView(), useRouter()];
  function show(typed: Query) {
    const cleared = FIELDS.flatMap(({ limit, param }) => [
      [limit, null],
      [param, null],
    ]);
    router.push(view.with({ ...Object.fromEntries(cleared), ...typed }), { scroll: false });
  }
  function apply(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const typed = FIELDS.map(({ param, per }) => [
      param,
      form.get(param) ? withoutFloatNoise(Number(form.get(param)) / per) : null,
    ]);
    show(Object.fromEntries(typed));
  }
  const isChosen = (arm: Arm) => choice !== undefined && armKey(arm) === armKey(choice);
  const ordered = arms.toSorted(
    (a, b) => Number(isChosen(b)) - Number(isChosen(a)) || a.missedLimits.length - b.missedLimits.length,
  );
  function describeFit(arm: Arm) {
    if (arm.missedLimits.length) return `Misses ${describeMisses(arm, { withFigures: true })}`;
    return isChosen(arm) ? 'Within them, and recommended' : 'Within them';
  }
  const columns: Column<Arm>[] = [
    { ...ARM_COLUMN, href: (arm) => armUrl(arm, filter), cellClass: 'max-w-52 font-medium' },
    {
      name: 'Against the limits',
      value: describeFit,
      className: 'w-full whitespace-normal',
      cell: (arm) => (
        <span className="flex items-center gap-1.5">
          {arm.missedLimits.length ? (
            <X aria-hidden className="size-3.5 shrink-0 text-bad" />
          ) : (
            <Check aria-hidden className="size-3.5 shrink-0 text-good" />
          )}
          {describeFit(arm)}
        </span>
      ),
    },
  ];
  return (
    <Panel title="Recommendation">
      <form
        key={JSON.stringify(limits)}
        onSubmit={apply}
        className="flex flex-wrap items-end gap-2 px-4 pt-3 [&>label]:min-w-28 [&>label]:flex-1"
      >
        {FIELDS.map(({ limit, param, label, per, max }) => (
          <Field key={param} label={label}>
            <input
              name={param}
              type="number"
              min={0}
              max={max}
              step="any"
              placeholder="No limit"
              defaultValue={limits[limit] === null ? '' : withoutFloatNoise(limits[limit] * per)}
              className="field tabular-nums"
            />
          </Field>
        ))}
        <Button type="submit" className="h-8">
          Apply
        </Button>
        {hasLimits(limits) && (
          <Button look="ghost" className="h-8" onClick={() => show({})}>
            Clear
          </Button>
        )}
      </form>
      <p data-testid="recommendation" className="px-4 py-3 font-medium wrap-anywhere">
        {sentence}
      </p>
      {!choice && hasLimits(limits) && (
        <p className="-mt-2 px-4 pb-3 wrap-anywhere empty:hidden">{describeCheapestOfBest(arms)}</p>
      )}
      {hasLimits(limits) ? (
        <DataTable label="Limits" columns={columns} rows={ordered} getKey={armKey} className="max-h-56 border-t" />
      ) : (
        <p className="-mt-2 px-4 pb-3 text-muted">
          Set a limit to see which arms keep to it. It goes into the report too.
        </p>
      )}
    </Panel>
  );
}
