import { armKey } from '@/lib/features/benchmarks/arms';
import type { CaseDetail, CaseResult } from '@/lib/features/benchmarks/types/cases';
import { armName } from '@/lib/features/words';
import { narrow, term } from '@/lib/filter/edit';
import { PERSON_GRADER } from '@/lib/model/result';
import { distinct, groupBy } from '@/lib/util/collections';
import { formatCost, formatCount, formatDuration, plural } from '@/lib/util/numbers';
import { EvidencePanel } from '../evidence/evidence-panel';
import { VerdictButton } from '../notes/verdict-button';
import { Grades } from '../run/grades';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { Panel } from '../ui/page';
import { Pager } from '../ui/pager';
import { Sentence } from '../ui/sentence';
import { Nothing } from '../ui/states';
import { ExportMenu } from '../ui/table/export-menu';
import { runUrl, url } from '../ui/urls';
import { ArmLabel } from './arm-label';
import { armAnchor } from './links';
import { SuitePage, type SuiteView } from './suite-page';

const LONG_FRACTION = /^-?\d{1,3}\.\d{8,}$/;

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
  const { results, total, passed, graded, prompt, metadata } = detail;
  const arms = [...groupBy(results, armKey).values()];
  const showsBatch = distinct(results.map(({ batch }) => batch)).length > 1;
  const lead = graded
    ? `Case ${name} passed ${formatCount(passed)} of ${plural(graded, 'attempt')}.`
    : `Case ${name} has no verdict.`;
  const note = Object.entries(metadata)
    .map(([key, value]) => `${key}: ${LONG_FRACTION.test(value) ? Number(Number(value).toPrecision(4)) : value}`)
    .join(' · ');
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
  const findPassingRun = (result: CaseResult) =>
    (passing.find((one) => armKey(one) === armKey(result)) ?? passing[0])?.runId;
  return (
    <SuitePage suite={suite} filter={filter} tab="cases" lead={lead} note={note} controls={controls}>
      {prompt && (
        <Panel title="Prompt">
          <Text label="Prompt" className="max-h-40 px-4 py-2.5">
            {prompt}
          </Text>
        </Panel>
      )}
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
                    <Trial key={result.id} result={result} twin={findPassingRun(result)} showsBatch={showsBatch} />
                  ))}
                </Panel>
              </div>
            ),
        )}
      </div>
    </SuitePage>
  );
}

function Text({ label, className, children }: { label: string; className: string; children: string }) {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs the focus
      tabIndex={0}
      title={label}
      className={cx('overflow-y-auto font-mono text-xs leading-[18px] whitespace-pre-wrap wrap-anywhere', className)}
    >
      {children}
    </pre>
  );
}

function Trial({ result, twin, showsBatch }: { result: CaseResult; twin?: string | null; showsBatch: boolean }) {
  const { id, trial, batch, verdict, grades, output, outputIsCut, latencyMs, costUsd, costIsEstimate, runId } = result;
  const facts = [
    `Trial ${trial}`,
    showsBatch && batch,
    latencyMs !== null && formatDuration(latencyMs),
    costUsd !== null && formatCost(costUsd, { isEstimate: costIsEstimate }),
  ];
  const { diagnosis, evidence } = result;
  const isOutputChecked = verdict !== 'passed' && evidence?.groups.missed.checks.some(({ found }) => found === output);
  const own = grades.find(({ grader }) => grader === PERSON_GRADER);
  return (
    <article
      aria-label={`${armName(result)}, trial ${trial}`}
      className="flex flex-col gap-1.5 px-4 pt-1.5 pb-3 not-last:border-b"
    >
      <div className="flex items-center gap-3 text-xs text-muted">
        <span className="mr-auto min-w-0 truncate">{facts.filter(Boolean).join(' · ')}</span>
        {runId && twin && (verdict === 'failed' || verdict === 'errored') && (
          <Link href={url('/runs/compare', { a: runId, b: twin })} className="link-accent shrink-0">
            Compare with a pass
          </Link>
        )}
        {runId && (
          <Link href={runUrl(runId)} className="link-accent shrink-0">
            Open run
          </Link>
        )}
        <span className="-mr-2 flex">
          <VerdictButton
            resultId={id}
            verdict={verdict}
            ownReason={own ? (own.reason ?? '') : null}
            author={own?.author}
          />
        </span>
      </div>
      <Grades grades={grades} costUsd={costUsd} said={diagnosis?.sentence ?? ''} />
      {diagnosis && (
        <p data-testid="diagnosis" className="rounded-md bg-bad-soft px-3 py-1.5 wrap-anywhere">
          <Sentence text={diagnosis.sentence} />{' '}
          {diagnosis.group && (
            <Link
              href={url('/failures', { group: diagnosis.group.id })}
              className="link-accent text-xs whitespace-nowrap"
            >
              Failures like this
            </Link>
          )}
        </p>
      )}
      {evidence && <EvidencePanel evidence={evidence} hasPassed={verdict === 'passed'} />}
      {output && !isOutputChecked && (
        <Text label="Output" className="max-h-64 rounded-md bg-panel px-3 py-2">
          {outputIsCut ? `${output}\n[Cut here; the source has the rest.]` : output}
        </Text>
      )}
    </article>
  );
}
