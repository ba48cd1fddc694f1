import type { ListedResult } from '../../features/benchmarks/types/cases';
import { toUsd } from '../../model/money';
import { PERSON_GRADER } from '../../model/result';
import { loadAttempt } from '../../store/attempts';
import type { Db } from '../../store/db';
import { selectCounted } from '../../store/read/counted';
import { countResults, queryResults } from '../../store/read/results';
import { buildSelection, type Scope } from '../../store/selection';
import { oneLine } from '../../util/text';

export type Page = Scope & { limit?: number; offset?: number };

function loadOwnReason(db: Db, row: number): Pick<ListedResult, 'reason' | 'author'> {
  const { reason, author } = loadAttempt(db, row)?.grades[0] ?? {};
  return { reason: reason ?? '', ...(author && { author }) };
}

export function loadResultPage(db: Db, { limit = 50, offset = 0, ...query }: Page & { latestOnly?: boolean }) {
  const chosen = buildSelection(db, query);
  const where = query.latestOnly ? selectCounted(db, chosen) : chosen.results;
  const results = queryResults(db, where, limit, offset).map(
    ({ cost, reportedCost, reason, output, row, isModelGraded, ...result }): ListedResult => ({
      ...result,
      ...(isModelGraded && result.grader !== PERSON_GRADER ? { isModelGraded: true } : {}),
      ...(result.grader === PERSON_GRADER ? loadOwnReason(db, row) : { reason: reason && oneLine(reason, 500) }),
      output: output && oneLine(output, 500),
      costUsd: toUsd(cost),
      costIsEstimate: cost !== reportedCost,
    }),
  );
  return { total: countResults(db, where), results };
}
