// Each group's trend against the previous night, even if the filter leaves that night out.
import { armKey } from '../../features/benchmarks/arms';
import { batchKey, type Night, pairShownNights, type RanBatch } from '../../features/benchmarks/nights';
import { splitByPlace } from '../../features/failures/groups/figures';
import { LABEL_FIELDS, makeTrendFinder, TIME_FIELDS } from '../../features/failures/trend';
import type { GroupChange } from '../../features/failures/types';
import { keepTerms } from '../../filter/select';
import { listSuiteBatches } from '../../store/batches';
import type { Db } from '../../store/db';
import { loadFailures } from '../../store/read/counted-failures';
import * as changes from '../../store/read/failure-changes';
import type { Scope } from '../../store/selection';
import { getOrAdd, groupBy } from '../../util/collections';
import { getBatchTerms, selectFields } from '../benchmarks/nights';

export function findGroupChanges(db: Db, scope: Scope): Map<string, GroupChange | null> {
  const select = (fields: string[]) => selectFields(db, scope, (field) => fields.includes(field));
  const labelled = select(LABEL_FIELDS);
  const all = changes.listAttemptBatches(db, labelled);
  // In an arm that has verdicts, a run with none has yet to be graded, and shows nothing gone.
  const gradedArms = new Set(all.filter(({ graded }) => graded > 0).map(armKey));
  const ran = [...groupBy(all, ({ suite }) => suite)].flatMap(([suite, own]) => {
    const order = suite ? listSuiteBatches(db, suite) : changes.listNamedBatches(db, own);
    return own
      .map(({ graded, ...row }): RanBatch => {
        return { ...row, rank: order.indexOf(row.batch), hasVerdict: graded > 0 || !gradedArms.has(armKey(row)) };
      })
      .filter(({ rank }) => rank >= 0);
  });
  const isDated = keepTerms(scope.filter ?? '', (field) => TIME_FIELDS.includes(field)) !== '';
  const shown = isDated ? changes.listAttemptBatches(db, select([...LABEL_FIELDS, ...TIME_FIELDS])) : all;

  const cases = new Map<string, ReturnType<typeof changes.countCaseAttempts>>();
  const loadCases = (one: RanBatch) =>
    getOrAdd(cases, batchKey(one), () => changes.countCaseAttempts(db, labelled, one));
  // `batch:latest` may be one model's import, and a cause is not gone while another model has it that night.
  const suites = new Set(shown.map(({ suite }) => suite));
  const meant = getBatchTerms(scope) === 'batch:latest' ? ran.filter(({ suite }) => suites.has(suite)) : shown;
  const nights = pairShownNights(ran, meant, (one) => loadCases(one).map((row) => row.case));
  if (nights.current.every(({ previous }) => !previous)) return new Map();

  function countAttempts(night: Night): Map<string, number> {
    const field = gradedArms.has(armKey(night[0])) ? 'decided' : 'ended';
    const counts = new Map<string, number>();
    for (const row of night.flatMap(loadCases)) counts.set(row.case, (counts.get(row.case) ?? 0) + row[field]);
    return counts;
  }
  const ranks = new Map(ran.map((one) => [batchKey(one), one.rank]));
  const getChange = makeTrendFinder({ ...nights, countAttempts, getRank: (one) => ranks.get(batchKey(one)) ?? -1 });
  const anyTime = selectFields(db, scope, (field) => !TIME_FIELDS.includes(field));
  const failures = splitByPlace(loadFailures(db, anyTime)).map(({ cause, suite, model, variant, batch, own }) => {
    const cases = own.map((one) => one.case ?? '');
    return { cause, suite: suite ?? '', model: model ?? '', variant, batch: batch ?? '', cases };
  });
  return new Map([...groupBy(failures, ({ cause }) => cause)].map(([cause, own]) => [cause, getChange(own)]));
}
