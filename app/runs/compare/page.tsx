import { CompareScreen, NothingToCompare } from '@/components/compare/compare-screen';
import { spoor } from '@/lib/server/backend';
import { withBatchNames } from '../../_lib/batch-names';
import { screen } from '../../_lib/screen';

export const metadata = { title: 'Compare runs' };

export default screen('See two runs side by side, opened at their first difference.', async ({ params, scope }) => {
  const [a, b] = [params.text('a'), params.text('b')].filter(Boolean);
  if (!a) return <NothingToCompare filter={scope.filter} />;
  const comparison = await spoor().compareRuns({ a, b });
  const runs = comparison.b ? [comparison.a, comparison.b] : [];
  return withBatchNames(runs, <CompareScreen comparison={comparison} filter={scope.filter} />);
});
