import { armKey } from '@/lib/features/benchmarks/arms';
import type { CaseDetail, CaseResult } from '@/lib/features/benchmarks/types/cases';
import { narrow, term } from '@/lib/filter/edit';
import { distinct, groupBy } from '@/lib/util/collections';
import { formatCount, plural } from '@/lib/util/numbers';
import { Panel } from '../ui/page';
import { Pager } from '../ui/pager';
import { Nothing } from '../ui/states';
import { ExportMenu } from '../ui/table/export-menu';
import { url } from '../ui/urls';
import { ArmLabel } from './arm-label';
import { CaseBrief, describeMetadata } from './case-brief';
import { Trial } from './case-trial';
import { armAnchor } from './links';
import { SuitePage, type SuiteView } from './suite-page';

export function CaseScreen({
  suite,
  filter,
  name,
  detail,
  offset,
}: SuiteView & { name: string; detail: CaseDetail | null; offset: number }) {
  if (!detail)
    return (
      <Nothing what={`results of ${name}`} filter={filter}>
        No arm's latest batch of {suite} has this case.
      </Nothing>
    );
  const { results, total, passed, graded, prompt, expected, metadata } = detail;
  const arms = [...groupBy(results, armKey).values()];
  const showsBatch = distinct(results.map(({ batch }) => batch)).length > 1;
  const lead = graded
    ? `Case ${name} passed ${formatCount(passed)} of ${plural(graded, 'attempt')}.`
    : `Case ${name} has no verdict.`;
  const allRows = url('/api/ui/tables/results', {
    filter: narrow(filter, term('suite', suite), term('case', name)),
    latest: 1,
  });
  const controls = (
    <>
      {total > results.length && <Pager offset={offset} shown={results.length} total={total} />}
      <ExportMenu allRows={allRows} name={`case ${name}`} />
    </>
  );
  const passing = results.filter(({ verdict, runId }) => verdict === 'passed' && runId);
  function comparePassing(result: CaseResult) {
    const twin = (passing.find((one) => armKey(one) === armKey(result)) ?? passing[0])?.runId;
    if (!result.runId || !twin || (result.verdict !== 'failed' && result.verdict !== 'errored')) return null;
    return { text: 'Compare with a pass', a: result.runId, b: twin };
  }
  return (
    <SuitePage
      suite={suite}
      filter={filter}
      tab="cases"
      lead={lead}
      note={describeMetadata(metadata)}
      controls={controls}
    >
      <CaseBrief prompt={prompt} expected={expected} />
      <div className="grid grid-cols-[repeat(auto-fit,minmax(min(22rem,100%),1fr))] items-start gap-5">
        {arms.map(
          ([arm, ...later]) =>
            arm && (
              <div
                key={armKey(arm)}
                id={armAnchor(arm)}
                className="min-w-0 scroll-mt-5 rounded-lg target:outline-2 target:outline-accent"
              >
                <Panel title={<ArmLabel arm={arm} />}>
                  {[arm, ...later].map((result) => (
                    <Trial
                      key={result.id}
                      result={result}
                      comparison={comparePassing(result)}
                      showsBatch={showsBatch}
                      answer={expected?.answer}
                    />
                  ))}
                </Panel>
              </div>
            ),
        )}
      </div>
    </SuitePage>
  );
}
