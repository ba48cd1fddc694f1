import { type SQL, sql } from 'drizzle-orm';
import type { Term } from '../../filter/parse';
import type { Bench, Limits } from '../../model/bench';
import { groupBy } from '../../model/collections';
import type { ResultPage, ResultSummary } from '../../model/reports';
import { oneLine } from '../../model/text';
import { type Attempt, armKey, DEFAULT_LIMITS, recommend, summariseArms } from '../../stats/arms';
import { batchesOfSuite } from '../batches';
import { toUsd } from '../codec';
import type { Db } from '../db';
import { type Scope, type Selection, selection, selectTerms } from '../selection';

export type BenchQuery = Scope & Partial<Limits>;

const isLabel = (term: Term): boolean =>
  term.kind === 'time' ||
  (term.kind === 'name' && ['suite', 'project', 'model', 'variant', 'batch', 'tag', 'source'].includes(term.field));

/** The results that a benchmark counts: each arm's latest batch, unless the filter names batches. */
function counted(db: Db, chosen: Selection): SQL {
  if (chosen.terms.some((term) => term.kind === 'name' && term.field === 'batch' && !term.negated))
    return chosen.results;
  // Chosen by labels alone: `status:failed` must not fall back to an older batch because the latest had no failure.
  const labelled = selectTerms(db, chosen.terms.filter(isLabel)).results;
  const ran = db.all<Pick<Attempt, 'suite' | 'model' | 'variant' | 'batch'>>(
    sql`select distinct suite, model, variant, batch from results where ${labelled}`,
  );
  const latest = [...groupBy(ran, ({ suite }) => suite)].flatMap(([suite, ofSuite]) => {
    const order = new Set(ofSuite.map(({ batch }) => batch)).size > 1 ? batchesOfSuite(db, suite) : [];
    return [...groupBy(ofSuite, armKey).values()].map((own) =>
      own.reduce((a, b) => (order.indexOf(b.batch) < order.indexOf(a.batch) ? b : a)),
    );
  });
  const keys = JSON.stringify(latest.map(({ suite, model, variant, batch }) => [suite, model, variant ?? '', batch]));
  return sql`${chosen.results} and (results.suite, results.model, coalesce(results.variant, ''), results.batch) in
    (select value ->> 0, value ->> 1, value ->> 2, value ->> 3 from json_each(${keys}))`;
}

export function bench(db: Db, query: BenchQuery = {}): Bench {
  type Row = Omit<Attempt, 'modelIsGuess' | 'costIsPartial' | 'hasRun'> &
    Record<'modelIsGuess' | 'costIsPartial' | 'hasRun', number>;
  const rows = db.all<Row>(sql`
    select suite, "case", model, model_is_guess as modelIsGuess, variant, batch, verdict, grader, score, duration_ms as latencyMs,
      cost / 1e9 as costUsd, reported_cost / 1e9 as reportedCostUsd, cost_is_partial as costIsPartial, run_id is not null as hasRun
    from results where ${counted(db, selection(db, query))} order by "case", trial, batch`);
  const arms = summariseArms(
    rows.map((row) => ({
      ...row,
      modelIsGuess: row.modelIsGuess > 0,
      costIsPartial: row.costIsPartial > 0,
      hasRun: row.hasRun > 0,
    })),
  );
  const limits: Limits = {
    maxLatencyMs: query.maxLatencyMs ?? DEFAULT_LIMITS.maxLatencyMs,
    maxCostUsd: query.maxCostUsd ?? DEFAULT_LIMITS.maxCostUsd,
    minPassRate: query.minPassRate ?? DEFAULT_LIMITS.minPassRate,
  };
  return { arms, recommended: recommend(arms, limits), limits };
}

export interface ResultQuery extends Scope {
  /** Only those that a benchmark counts. */
  latestOnly?: boolean;
  limit?: number;
  offset?: number;
}

/** Failures first. */
export function listResults(db: Db, query: ResultQuery = {}): ResultPage {
  const chosen = selection(db, query);
  const where = query.latestOnly ? counted(db, chosen) : chosen.results;
  type Row = Omit<ResultSummary, 'costUsd' | 'costIsEstimate'> & { cost: number | null; reported: number | null };
  const order = sql`status <> 'failed', "case", results.model, variant, results.batch, results.trial`;
  const rows = db.all<Row>(sql`
    select uid as id, results.suite, "case", results.model, variant, results.batch, results.trial, results.verdict, results.grader,
      results.score, substr(coalesce(reason, error), 1, 2000) as reason, substr(answer, 1, 2000) as output, duration_ms as latencyMs,
      cost, reported_cost as reported, (select uid from runs where id = results.run_id) as runId
    from (select * from results where ${where} order by ${order} limit ${query.limit ?? 50} offset ${query.offset ?? 0}) results
    cross join grades on grades.id = grade_id order by ${order}`);
  return {
    total: db.get<{ count: number }>(sql`select count(*) as count from results where ${where}`).count,
    results: rows.map(({ cost, reported, reason, output, ...row }) => ({
      ...row,
      reason: reason && oneLine(reason, 500),
      output: output && oneLine(output, 500),
      costUsd: toUsd(cost),
      costIsEstimate: cost !== reported,
    })),
  };
}
