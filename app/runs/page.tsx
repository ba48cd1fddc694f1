import { RunsScreen } from '@/components/runs/runs-screen';
import { readInput, spoor } from '@/lib/server/backend';
import { withBatchNames } from '../_lib/batch-names';
import { screen } from '../_lib/screen';

export const metadata = { title: 'Runs' };

export default screen(
  'Runs will be listed here, to filter, search and open as timelines.',
  async ({ params, scope }) => {
    const { sort, order, after, before } = readInput('listRuns', params.search);
    const [page, facets, stats] = await Promise.all([
      spoor().listRuns({ ...scope, sort, order, after, before }),
      spoor().listFacets(scope),
      spoor().stats(scope),
    ]);
    const listed = facets.find(({ field }) => field === 'batch')?.values ?? [];
    return withBatchNames(
      [...page.runs, ...listed.map(({ value }) => ({ suite: null, batch: value }))],
      <RunsScreen page={page} facets={facets} stats={stats} filter={scope.filter} order={{ sort, order }} />,
    );
  },
);
