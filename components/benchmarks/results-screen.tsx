import { plural } from '@/lib/display/numbers';
import type { ResultPage } from '@/lib/model/reports';
import { Link } from '../ui/link';
import { Lead, Page, Panel } from '../ui/page';
import { Pager } from '../ui/pager';
import { Nothing } from '../ui/states';
import { url } from '../ui/urls';
import { ResultsTable } from './results-table';

/** Where a figure leads when its results have no run. */
export function ResultsScreen({
  page: { total, results },
  offset,
  filter,
}: {
  page: ResultPage;
  offset: number;
  filter: string;
}) {
  if (total === 0)
    return (
      <Nothing what="results" filter={filter}>
        Drop a results file as JSONL, JSON or CSV.
      </Nothing>
    );
  return (
    <Page>
      <Lead
        title={
          <>
            <Link href={url('/benchmarks', { filter })}>Benchmarks</Link> / Results
          </>
        }
      >
        {plural(total, 'result')}
        {filter ? (total === 1 ? ' matches.' : ' match.') : ', from every suite and batch.'}
      </Lead>
      <Panel title="Failures first" aside={<Pager offset={offset} shown={results.length} total={total} />}>
        <ResultsTable label="Results" results={results} filter={filter} showsSuite />
      </Panel>
    </Page>
  );
}
