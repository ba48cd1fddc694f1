import type { Arm } from '@/lib/model/bench';
import type { ResultPage } from '@/lib/model/reports';
import { Link } from '../ui/link';
import { Lead, Page, Panel, PanelNote } from '../ui/page';
import { Pager } from '../ui/pager';
import { Nothing } from '../ui/states';
import { suiteUrl, url } from '../ui/urls';
import { BASIS } from './benchmarks-screen';
import { Leaderboard } from './leaderboard';
import { ResultsTable } from './results-table';
import { describeBasis, describeStanding } from './standing';

interface SuiteScreenProps {
  suite: string;
  arms: Arm[];
  results: ResultPage;
  offset: number;
  /** Terms that narrow the list of results alone. */
  show: string;
  filter: string;
}

export function SuiteScreen({ suite, arms, results, offset, show, filter }: SuiteScreenProps) {
  if (arms.length === 0)
    return (
      <Nothing what={`results of ${suite}`} filter={filter}>
        Its results may have been deleted or relabelled.
      </Nothing>
    );
  const listControls = (
    <>
      {show && <code>{show}</code>}
      {show && (
        <Link href={suiteUrl(suite, { filter })} scroll={false} className="link-accent">
          Show all
        </Link>
      )}
      <Pager offset={offset} shown={results.results.length} total={results.total} />
    </>
  );
  return (
    <Page>
      <Lead
        title={
          <>
            <Link href={url('/benchmarks', { filter })}>Benchmarks</Link> / {suite}
          </>
        }
        note={BASIS}
      >
        {describeStanding(arms)}
      </Lead>
      <Panel title="Arms" aside={describeBasis(arms)}>
        <Leaderboard suite={suite} arms={arms} filter={filter} />
      </Panel>
      <div id="results" className="scroll-mt-5">
        <Panel title="Results, failures first" aside={listControls}>
          {results.results.length ? (
            <ResultsTable label="Results" results={results.results} filter={filter} />
          ) : (
            <PanelNote>No result matches.</PanelNote>
          )}
        </Panel>
      </div>
    </Page>
  );
}
