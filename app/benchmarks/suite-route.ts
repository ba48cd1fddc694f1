import type { ReactNode } from 'react';
import { fromSegment } from '@/components/ui/urls';
import { narrow, term } from '@/lib/filter/edit';
import { asksFor } from '@/lib/filter/select';
import type { Params } from '@/lib/server/params';
import { screen } from '../_lib/screen';

interface SuiteRequest {
  params: Params;
  /** As the user sees them. */
  view: { suite: string; filter: string };
  /** For queries: the filter holds the suite. */
  scope: { suite: string; filter: string; timeZone: string };
}

/** A side of a comparison as a whole filter. It is within the page's suite, unless it names another. */
export const toSideFilter = ({ view, scope }: Omit<SuiteRequest, 'params'>, side: string): string =>
  narrow(asksFor(side, 'suite') ? view.filter : scope.filter, side);

export const suiteScreen = (render: (request: SuiteRequest) => Promise<ReactNode>) =>
  screen<{ suite: string }>('That suite is not here: nothing has been imported yet.', ({ params, scope, path }) => {
    const suite = fromSegment(path.suite);
    const filter = narrow(scope.filter, term('suite', suite));
    return render({ params, view: { suite, filter: scope.filter }, scope: { ...scope, suite, filter } });
  });
