import { SuiteScreen } from '@/components/benchmarks/suite-screen';
import { PAGE_SIZE } from '@/components/ui/pager';
import { narrow, term } from '@/lib/filter/edit';
import { queries } from '@/lib/server/backend';
import { screen } from '../../_lib/screen';

export const metadata = { title: 'Benchmark' };

export default screen<{ suite: string }>(
  'That suite is not here: nothing has been imported yet.',
  async ({ params, scope, path }) => {
    const suite = decodeURIComponent(path.suite);
    const filter = narrow(scope.filter, term('suite', suite));
    // `show` narrows the list alone, so that the leaderboard stays whole while one of its cells is open.
    const show = params.text('show') ?? '';
    const { offset = 0 } = params.paging();
    const [{ arms }, results] = await Promise.all([
      queries().bench({ ...scope, filter }),
      queries().listResults({ ...scope, filter: narrow(filter, show), latestOnly: true, limit: PAGE_SIZE, offset }),
    ]);
    return (
      <SuiteScreen suite={suite} arms={arms} results={results} offset={offset} show={show} filter={scope.filter} />
    );
  },
);
