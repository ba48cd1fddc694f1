import { describePasses } from '@/lib/display/arms';
import { formatPercent, plural } from '@/lib/display/numbers';
import { armName } from '@/lib/display/words';
import type { Arm } from '@/lib/model/bench';
import { distinct } from '@/lib/model/collections';

/** A suite's result in a sentence or two. Arms come best first. */
export function describeStanding(arms: Arm[]): string {
  const [best, ...others] = arms.filter(({ passRate }) => passRate !== null);
  if (!best) return 'None of the results has a verdict.';
  const verb = arms.every(({ finishedOnly }) => finishedOnly) ? 'finished' : 'passed';
  const figure = `${describePasses(best)} (${formatPercent(best.passRate)})`;
  if (others.length === 0) return `${armName(best)} ${verb} ${figure}.`;
  if (others.some(({ cases }) => cases !== best.cases)) {
    return `${armName(best)} has the highest rate, ${figure}, but the arms ran different cases, so the rates don't compare directly.`;
  }
  const level = others.filter(({ passRate }) => passRate === best.passRate);
  if (level.length)
    return `${armName(best)} and ${level.length === 1 && level[0] ? armName(level[0]) : plural(level.length, 'other arm')} each ${verb} ${formatPercent(best.passRate)}.`;
  const overlapping = others.filter(({ interval }) => (interval?.[1] ?? 0) >= (best.interval?.[0] ?? 0));
  const [rival] = overlapping;
  const doubt = !rival
    ? ', and its interval is clear of the rest'
    : `, but its interval overlaps ${overlapping.length === 1 ? `that of ${armName(rival)}` : `those of ${overlapping.length} other arms`}`;
  return `${armName(best)} leads with ${figure}${doubt}.`;
}

export function describeBasis(arms: Arm[]): string {
  const batches = distinct(arms.flatMap((arm) => arm.batches));
  const cases = distinct(arms.map((arm) => arm.cases)).sort((a, b) => a - b);
  const counted =
    cases.length === 1 ? plural(cases[0] ?? 0, 'case') : `arms ran different cases (${cases[0]} to ${cases.at(-1)})`;
  return `${counted} · ${batches.length === 1 ? `batch ${batches[0]}` : `${batches.length} batches`}`;
}
