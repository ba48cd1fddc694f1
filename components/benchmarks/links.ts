import type { Arm, ArmId, Totals } from '@/lib/features/benchmarks/types/leaderboard';
import { anyTerm, narrow, term } from '@/lib/filter/edit';
import { findMentions } from '@/lib/filter/select';
import { type Query, runsUrl, suiteUrl, url } from '../ui/urls';

export type SuiteTab = '' | 'compare' | 'habits' | 'cases' | 'results';

export const tabUrl = (suite: string, tab: SuiteTab | 'case', query: Query): string =>
  url(tab ? `${suiteUrl(suite)}/${tab}` : suiteUrl(suite), query);

/** A case's name can be any text, `..` included, so it goes in the query. */
export const caseUrl = (suite: string, name: string, filter: string): string =>
  url(`${suiteUrl(suite)}/case`, { name, filter });

/** A comparison as its page's address has it. */
export interface ComparisonView {
  suite: string;
  filter: string;
  baseline: string;
  candidate: string;
  cases?: number;
}

/** A case's page with A beside B. With an arm, it opens at that arm. */
export const comparedCaseUrl = ({ suite, ...query }: ComparisonView, name: string, arm?: ArmId | null): string =>
  tabUrl(suite, 'case', { name, ...query }) + (arm ? `#${armAnchor(arm)}` : '');

export const armFilter = ({ model, variant }: ArmId): string => narrow(term('model', model), term('variant', variant));

export const batchesTerm = (batches: string[]): string => anyTerm('batch', batches);

export const HAS_SCORE = '(score>=0 OR score<0) -verdict:skipped';

/** The results of the cases that another filter has a verdict on. */
export const sharedTerm = (other: string): string => term('shared', other);

export const compareUrl = (baseline: ArmId, candidate: ArmId, filter: string): string =>
  tabUrl(baseline.suite, 'compare', { baseline: armFilter(baseline), candidate: armFilter(candidate), filter });

/** A run and its result each have their own, so such a term may select one and not the other. */
const OWN_FIELDS = ['after', 'before', 'duration', 'cost', 'tokens'];

/** The runs behind an arm's figure, or the results unless each has a run of its own. */
export function armUrl(arm: ArmId & Totals & Pick<Arm, 'batches'>, filter: string, ...terms: string[]): string {
  const own = narrow(armFilter(arm), ...terms);
  if (arm.runs < arm.results || findMentions(filter, (field) => OWN_FIELDS.includes(field)))
    return tabUrl(arm.suite, 'results', { filter, show: own });
  return runsUrl(filter, term('suite', arm.suite), batchesTerm(arm.batches), own, 'has:result');
}

/** The id of an arm's panel on a case's page. */
export const armAnchor = ({ model, variant }: ArmId): string =>
  `arm-${model}--${variant ?? ''}`.replace(/[^\w-]/g, (character) => `.${character.charCodeAt(0).toString(36)}`);
