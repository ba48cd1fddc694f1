import type { ListedResult } from '@/lib/features/benchmarks/types/cases';
import { term } from '@/lib/filter/edit';
import { PERSON_GRADER } from '@/lib/model/result';
import { formatCost, formatDuration, formatScore } from '@/lib/util/numbers';
import { VerdictButton } from '../notes/verdict-button';
import { ModelGradedMark, OwnVerdictMark } from '../ui/grader-marks';
import { Sentence } from '../ui/sentence';
import { StatusLabel } from '../ui/status';
import { type Column, hideName, numberColumn } from '../ui/table/columns';
import { runUrl } from '../ui/urls';
import { ArmLabel } from './arm-label';
import { caseUrl } from './links';

const getText = ({ reason, output }: ListedResult) => reason ?? output;
const isOwn = ({ grader }: ListedResult) => grader === PERSON_GRADER;

const exportOnly = (name: string, field: 'grader' | 'model' | 'variant' | 'batch'): Column<ListedResult> => ({
  name,
  value: (result) => result[field],
  isHidden: true,
});

/** A column that is empty in all of `results` is hidden. */
export function listResultColumns(
  results: ListedResult[],
  { filter, showsSuite }: { filter: string; showsSuite?: boolean },
): Column<ListedResult>[] {
  const minor = (field: 'score' | 'latencyMs' | 'costUsd') => ({
    className: 'max-lg:hidden',
    isHidden: results.every((result) => result[field] === null),
  });
  return [
    {
      name: 'Verdict',
      value: (result) => result.verdict,
      cell: (result) => (
        <span className="flex items-center gap-1.5">
          <StatusLabel status={result.verdict} />
          {isOwn(result) && <OwnVerdictMark author={result.author} />}
          {result.isModelGraded && <ModelGradedMark />}
        </span>
      ),
    },
    exportOnly('Grader', 'grader'),
    {
      name: 'Case',
      value: (result) => result.case,
      isName: true,
      href: ({ runId, suite, case: name, batch }) =>
        runId ? runUrl(runId, { filter }) : caseUrl(suite, name, term('batch', batch)),
      isRowHeading: true,
      cellClass: 'max-w-52 font-medium xl:max-w-96',
    },
    {
      name: 'Suite',
      value: ({ suite }) => suite,
      isHidden: !showsSuite,
      cellClass: 'max-w-28 truncate text-muted xl:max-w-48',
    },
    { name: 'Arm', cell: (result) => <ArmLabel arm={result} />, cellClass: 'max-w-44 xl:max-w-72' },
    exportOnly('Model', 'model'),
    exportOnly('Variant', 'variant'),
    exportOnly('Batch', 'batch'),
    { name: 'Trial', value: ({ trial }) => trial, isNumber: true, isHidden: !results.some(({ trial }) => trial > 1) },
    numberColumn('Score', ({ score }) => score, formatScore, minor('score')),
    {
      name: 'Reason or output',
      header: results.some(getText) ? undefined : hideName,
      value: getText,
      title: getText,
      cell: (result) => (
        <>
          {result.author && <span className="text-ink">{result.author}: </span>}
          {result.reason ? <Sentence text={result.reason} /> : getText(result)}
        </>
      ),
      headerClass: 'w-full',
      cellClass: 'max-w-0 min-w-32 truncate text-muted',
    },
    numberColumn('Latency', ({ latencyMs }) => latencyMs, formatDuration, { unit: 'ms', ...minor('latencyMs') }),
    {
      name: 'Cost',
      unit: 'USD',
      value: ({ costUsd }) => costUsd,
      text: (result) => formatCost(result.costUsd, { isEstimate: result.costIsEstimate }),
      isNumber: true,
      ...minor('costUsd'),
    },
    {
      name: 'Your verdict',
      header: hideName,
      cellClass: 'py-0 pr-2 pl-0',
      cell: (result) => (
        <VerdictButton
          resultId={result.id}
          verdict={result.verdict}
          ownReason={isOwn(result) ? result.reason : null}
          author={result.author}
        />
      ),
    },
  ];
}
