import type { ArmBatches, Sides } from '@/components/benchmarks/compare-form';
import { CompareScreen } from '@/components/benchmarks/compare-screen';
import { armFilter } from '@/components/benchmarks/links';
import { readInput, spoor } from '@/lib/server/backend';
import type { Scope } from '@/lib/store';
import { toUserMessage } from '@/lib/util/errors';
import { suiteScreen, toSideFilter } from '../../suite-route';

export const metadata = { title: 'B against A' };

/** The best arm against the next; with one arm, its latest batch against the one before. */
async function pickDefaultSides(scope: Scope, ran: ArmBatches): Promise<Sides> {
  const [best, next] = (await spoor().bench(scope)).arms;
  if (best && next) return { baseline: armFilter(next), candidate: armFilter(best) };
  return ran.length > 1 ? { baseline: 'batch:previous', candidate: 'batch:latest' } : { baseline: '', candidate: '' };
}

export default suiteScreen(async ({ params, view, scope }) => {
  const ran = await spoor().listArmBatches(scope);
  const { baseline = '', candidate = '', cases } = readInput('compare', params.search);
  const sides = baseline || candidate ? { baseline, candidate } : await pickDefaultSides(scope, ran);
  const query = {
    baseline: toSideFilter({ view, scope }, sides.baseline),
    candidate: toSideFilter({ view, scope }, sides.candidate),
    cases,
    timeZone: scope.timeZone,
  };
  const outcome = sides.baseline && sides.candidate ? await spoor().compare(query).catch(toUserMessage) : null;
  return (
    <CompareScreen {...view} ran={ran} sides={sides} outcome={outcome} cases={cases} listsAll={params.flag('all')} />
  );
});
