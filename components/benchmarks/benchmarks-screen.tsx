import { plural } from '@/lib/display/numbers';
import type { Arm } from '@/lib/model/bench';
import { groupBy, sumOf } from '@/lib/model/collections';
import { Link } from '../ui/link';
import { Lead, Page, Panel } from '../ui/page';
import { Nothing } from '../ui/states';
import { suiteUrl } from '../ui/urls';
import { Leaderboard } from './leaderboard';
import { describeBasis, describeStanding } from './standing';

export const BASIS =
  "Each arm's latest batch counts, unless the filter names batches. Errored attempts count against the pass rate.";
const MOST_CHARTED = 12;

export function BenchmarksScreen({ arms, filter }: { arms: Arm[]; filter: string }) {
  const suites = [...groupBy(arms, ({ suite }) => suite)].sort(
    (a, b) => Number(b[1].length > 1) - Number(a[1].length > 1),
  );
  const [first] = suites;
  if (!first) {
    return (
      <Nothing what="results" filter={filter}>
        Drop a results file to compare models: JSONL, JSON or CSV, with a row an attempt such as{' '}
        <code className="text-xs">{'{"case":"sql-1","model":"a","passed":true}'}</code>
      </Nothing>
    );
  }
  return (
    <Page>
      <Lead title="Benchmarks" note={BASIS}>
        On {first[0]}, {describeStanding(first[1]).replace(/^None/, 'none')}
      </Lead>
      {suites.map(([suite, own], index) => (
        <Panel
          key={suite}
          title={<Link href={suiteUrl(suite, { filter })}>{suite}</Link>}
          aside={
            <>
              <span>{describeBasis(own)}</span>
              <Link href={suiteUrl(suite, { filter })} className="link-accent">
                {plural(
                  sumOf(own, ({ results }) => results),
                  'result',
                )}
              </Link>
            </>
          }
        >
          {index > 0 && <p className="px-4 pt-3 last:pb-3">{describeStanding(own)}</p>}
          {index < MOST_CHARTED && <Leaderboard suite={suite} arms={own} filter={filter} />}
        </Panel>
      ))}
    </Page>
  );
}
