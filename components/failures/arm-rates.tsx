// A group's rate by arm: in a cell of the list, and in full in the pane.
'use client';

import type { ArmRate, FailureKind, GroupOrKind } from '@/lib/features/failures/types';
import { describeRange, nameOfArm } from '@/lib/features/failures/words';
import { term } from '@/lib/filter/edit';
import { compareNatural, distinct, extent } from '@/lib/util/collections';
import { formatCount, formatPercent, UNKNOWN } from '@/lib/util/numbers';
import { Link } from '../ui/link';
import { ModelName, Swatch, useModelFill } from '../ui/viewer';
import { listUrl, toTerm } from './links';

const MAX_FIGURES = 2;
const MAX_BARS = 16;

interface Props {
  of: GroupOrKind;
  filter: string;
}

const armUrl = (arm: ArmRate, { of, filter }: Props): string =>
  listUrl(arm, filter, toTerm(of), term('model', arm.model), term('variant', arm.variant));

export const describeArm = (arm: ArmRate): string =>
  `${nameOfArm(arm)}: ${formatCount(arm.count)} of ${formatCount(arm.graded)}, ${formatPercent(arm.rate)}`;

/** Figures for one or two arms. For more, a bar each, scaled to the highest, above the range. */
export function ArmCell(props: Props) {
  const colourOf = useModelFill();
  const arms = props.of.arms.filter(({ rate }) => rate !== null);
  const [, high] = extent(arms.map(({ rate }) => rate));
  const link = (arm: ArmRate) => ({ href: armUrl(arm, props), tabIndex: -1, title: describeArm(arm) });
  if (!high) return <span className="text-muted">{UNKNOWN}</span>;
  if (arms.length <= MAX_FIGURES)
    return arms.map((arm) => (
      <Link key={nameOfArm(arm)} {...link(arm)} className="link ml-auto flex w-fit items-center gap-1">
        <Swatch colour={colourOf(arm.model)} />
        <span className="min-w-8">{formatPercent(arm.rate)}</span>
      </Link>
    ));
  return (
    <>
      {arms.length <= MAX_BARS && (
        <span className="flex h-5 justify-end gap-px pb-0.5">
          {arms.map((arm) => (
            <Link
              key={nameOfArm(arm)}
              {...link(arm)}
              aria-label={describeArm(arm)}
              className="flex w-1.5 items-end bg-hover hover:opacity-70"
            >
              <span
                className="w-full"
                style={{ height: `${((arm.rate ?? 0) / high) * 100}%`, background: colourOf(arm.model) }}
              />
            </Link>
          ))}
        </span>
      )}
      <span className="block text-xs leading-5 text-muted">{describeRange(arms)}</span>
    </>
  );
}

/** The arm that fails most often first. */
export function ArmTable(props: Props) {
  const colourOf = useModelFill();
  const arms = props.of.arms.toSorted((a, b) => (b.rate ?? -1) - (a.rate ?? -1));
  const highest = arms[0]?.rate ?? 1;
  return (
    <ul
      aria-label="Rate by arm"
      className="grid grid-cols-[minmax(0,max-content)_max-content_max-content_minmax(2rem,1fr)] items-center gap-x-3"
    >
      {arms.map((arm) => (
        <li key={nameOfArm(arm)} className="col-span-full grid grid-cols-subgrid items-center">
          <span title={nameOfArm(arm)} className="flex min-w-0 gap-1.5">
            <ModelName model={arm.model} />
            <span className="truncate text-muted empty:hidden">{arm.variant}</span>
          </span>
          <span className="text-right font-medium tabular-nums">{arm.rate !== null && formatPercent(arm.rate)}</span>
          <span className="text-right text-muted tabular-nums">
            <Link href={armUrl(arm, props)} className={arm.count ? 'link-accent' : 'link'}>
              {formatCount(arm.count)}
            </Link>
            {arm.rate === null ? ', not all graded' : ` of ${formatCount(arm.graded)}`}
          </span>
          {arms.length > 1 && arm.rate !== null && (
            <span className="h-1.5 max-w-40 rounded-full bg-hover">
              <span
                className="block h-full rounded-full"
                style={{ width: `${(arm.rate / highest) * 100}%`, background: colourOf(arm.model) }}
              />
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

/** Names the colours in a list's rates. */
export function ArmLegend({ kinds }: { kinds: FailureKind[] }) {
  const rated = kinds.flatMap(({ arms }) => arms.filter(({ rate }) => rate !== null));
  const models = distinct(rated.map(({ model }) => model)).sort((a, b) => compareNatural(a ?? '', b ?? ''));
  if (models.length < 2) return null;
  return (
    <ul aria-label="Models" className="-mb-2 flex flex-wrap gap-x-4 text-xs text-muted max-sm:hidden">
      {models.slice(0, MAX_BARS).map((model) => (
        <li key={model} className="max-w-56">
          <ModelName model={model} />
        </li>
      ))}
    </ul>
  );
}
