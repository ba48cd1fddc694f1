import { narrow, term } from '@/lib/filter/edit';
import { quote } from '@/lib/filter/tokens';
import type { Arm } from '@/lib/model/bench';
import { runsUrl, suiteUrl } from '../ui/urls';

/** The runs behind an arm's figure; where some of its results have no run, the results. */
export function armUrl(arm: Arm, filter: string, ...terms: string[]): string {
  const own = narrow(
    term('model', arm.model),
    arm.variant === null ? '-variant:*' : term('variant', arm.variant),
    ...terms,
  );
  if (arm.resultsWithRun < arm.results) return `${suiteUrl(arm.suite, { filter, show: own })}#results`;
  return runsUrl(filter, term('suite', arm.suite), `batch:${arm.batches.map(quote).join(',')}`, own, 'has:result');
}
