import type { ReactNode } from 'react';
import { fromSegment } from '@/components/ui/urls';
import { narrow, term } from '@/lib/filter/edit';
import type { Params } from '@/lib/server/params';
import { screen } from '../_lib/screen';

interface SuiteRequest {
  params: Params;
  /** As the user sees them. */
  view: { suite: string; filter: string };
  /** For queries: the filter holds the suite. */
  scope: { suite: string; filter: string; timeZone: string };
}

export const suiteScreen = (render: (request: SuiteRequest) => Promise<ReactNode>) =>
  screen<{ suite: string }>('That suite is not here: nothing has been imported yet.', ({ params, scope, path }) => {
    const suite = fromSegment(path.suite);
    const filter = narrow(scope.filter, term('suite', suite));
    return render({ params, view: { suite, filter: scope.filter }, scope: { ...scope, suite, filter } });
  });
