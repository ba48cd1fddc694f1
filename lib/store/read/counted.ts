// The results that a benchmark counts, as statistics need them.
import { type SQL, sql } from 'drizzle-orm';
import { MUTANT_TAG } from '../../evals/mutation';
import type { Term } from '../../filter/parse';
import type { ArmId, Attempt } from '../../model/bench';
import { getOrAdd, groupBy } from '../../model/collections';
import type { Verdict } from '../../model/result';
import { groupByArm } from '../../stats/arms';
import { batchesOfSuite } from '../batches';
import { toUsd } from '../codec';
import type { Db } from '../db';
import { type Selection, selectTerms } from '../selection';

export type ArmBatch = ArmId & { batch: string };

const isLabel = (term: Term): boolean =>
  term.kind === 'time' ||
  (term.kind === 'name' && ['suite', 'project', 'model', 'variant', 'batch', 'tag', 'source'].includes(term.field));

const names = (chosen: Selection, field: string, value?: string): boolean =>
  chosen.terms.some(
    (term) => term.kind === 'name' && term.field === field && !term.negated && (!value || term.values.includes(value)),
  );

/** Prompts that were weakened on purpose compete with nobody, unless the filter asks for them. */
export const withoutMutants = (chosen: Selection): SQL =>
  names(chosen, 'variant') || names(chosen, 'tag', MUTANT_TAG)
    ? chosen.results
    : sql`${chosen.results} and not instr(results.tags, ${JSON.stringify(MUTANT_TAG)})`;

/** Each arm's latest batch, unless the filter names batches. */
export function counted(db: Db, chosen: Selection): SQL {
  const wanted = withoutMutants(chosen);
  if (names(chosen, 'batch')) return wanted;
  // Chosen by labels alone: `status:failed` must not fall back to an older batch because the latest had no failure.
  const labelled = selectTerms(db, chosen.terms.filter(isLabel)).results;
  const ran = db.all<ArmBatch>(sql`select distinct suite, model, variant, batch from results where ${labelled}`);
  const latest = [...groupBy(ran, ({ suite }) => suite)].flatMap(([suite, ofSuite]) => {
    const arms = groupByArm(ofSuite);
    const order = arms.length < ofSuite.length ? batchesOfSuite(db, suite) : [];
    return arms.map(({ own }) => own.reduce((a, b) => (order.indexOf(b.batch) < order.indexOf(a.batch) ? b : a)));
  });
  return latest.length === ran.length ? wanted : sql`${wanted} and ${isAmong(latest)}`;
}

export function isAmong(batches: ArmBatch[]): SQL {
  const keys = JSON.stringify(batches.map(({ suite, model, variant, batch }) => [suite, model, variant ?? '', batch]));
  return sql`(results.suite, results.model, coalesce(results.variant, ''), results.batch) in
    (select value ->> 0, value ->> 1, value ->> 2, value ->> 3 from json_each(${keys}))`;
}

/** Batches from files that leave out failures: with their number unknown, or made up with nameless cases. */
export function omittingFailures(db: Db): { sizeUnknown: ArmBatch[]; sizeKnown: ArmBatch[] } {
  const batchesWhere = (condition: SQL) =>
    db.all<ArmBatch>(sql`select distinct +suite as suite, model, variant, batch from results where ${condition}`);
  return {
    sizeUnknown: batchesWhere(sql`id in (select result_id from grades where source_id in (
      select id from sources where state = 'ready' and instr(summaries, '"listsOnlyPassed":true')))`),
    sizeKnown: batchesWhere(sql`"case" glob '(unlisted [0-9]*)'`),
  };
}

type Known = number | null;
type Row = [
  id: number,
  suite: string,
  name: string,
  model: string,
  modelIsGuess: number,
  variant: string | null,
  batch: string,
  trial: number,
  verdict: Verdict,
  grader: string,
  score: Known,
  metadata: string | null,
  latencyMs: Known,
  cost: Known,
  reportedCost: Known,
  costIsPartial: number,
  input: Known,
  output: Known,
  cacheRead: Known,
  cacheWrite: Known,
  runId: string | null,
  omitsFailures: number,
];

/** In no order. */
export function loadAttempts(db: Db, where: SQL): Attempt[] {
  const omitting = Object.values(omittingFailures(db)).flat();
  const rows = db.values<Row>(sql`
    select id, suite, "case", model, model_is_guess, variant, batch, trial, verdict, grader, score, metadata, duration_ms,
      cost, reported_cost, cost_is_partial, input, output, cache_read, cache_write,
      (select uid from runs where runs.id = results.run_id), ${omitting.length ? isAmong(omitting) : sql`0`}
    from results where ${where}`);
  const parsed = new Map<string, Record<string, string>>();
  const attempts = new Map<number, Attempt>();
  for (const row of rows) {
    const [
      id,
      suite,
      name,
      model,
      modelIsGuess,
      variant,
      batch,
      trial,
      verdict,
      grader,
      score,
      metadata,
      latencyMs,
      cost,
      reportedCost,
      costIsPartial,
      input,
      output,
      cacheRead,
      cacheWrite,
      runId,
      omitsFailures,
    ] = row;
    attempts.set(id, {
      suite,
      case: name,
      model,
      modelIsGuess: modelIsGuess > 0,
      variant,
      batch,
      trial,
      verdict,
      grader,
      isModelGraded: false,
      isMutant: false,
      omitsFailures: omitsFailures > 0,
      score,
      scores: null,
      modelGradedScores: null,
      metadata: metadata === null ? null : getOrAdd(parsed, metadata, () => JSON.parse(metadata)),
      latencyMs,
      costUsd: toUsd(cost),
      reportedCostUsd: toUsd(reportedCost),
      costIsPartial: costIsPartial > 0,
      tokens: { input, output, cacheRead, cacheWrite },
      runId,
    });
  }
  addGrades(db, where, attempts);
  return [...attempts.values()];
}

type GradeRow = [
  id: number,
  isDeciding: number,
  grader: string,
  score: Known,
  scores: string,
  isModelGraded: Known,
  isMutant: Known,
  expected: Known,
];

/** Named scores, and who gave them. Where grades share a name, the deciding one wins, else the latest. */
function addGrades(db: Db, where: SQL, attempts: Map<number, Attempt>): void {
  const rows = db.values<GradeRow>(sql`
    select results.id, grades.id = grade_id, grades.grader, grades.score, scores, details ->> 'isModelGraded',
      details ->> 'mutant' is not null,
      json_array_length(details, '$.expectations.found') + json_array_length(details, '$.expectations.missed')
    from results cross join grades on grades.result_id = results.id
    where ${where} and (scores <> '{}' or details is not null or grades.id <> grade_id) and not is_deleted
      and grades.source_id not in (select id from sources where state in ('pending', 'stale'))`);
  const decidingLast = rows.sort((a, b) => a[1] - b[1]);
  for (const [id, isDeciding, grader, score, named, isModelGraded, isMutant, expected] of decidingLast) {
    const attempt = attempts.get(id);
    if (!attempt) continue;
    const scores: Record<string, number> = JSON.parse(named);
    // A case that expects nothing has no precision or recall; a zero there would mark down a perfect answer.
    if (expected === 0) for (const name of ['precision', 'recall', 'f1']) delete scores[name];
    if (!isDeciding && score !== null && grader !== attempt.grader) scores[grader] ??= score;
    if (isModelGraded) attempt.modelGradedScores = [...(attempt.modelGradedScores ?? []), ...Object.keys(scores)];
    attempt.scores = attempt.scores ? { ...attempt.scores, ...scores } : scores;
    attempt.isModelGraded ||= Boolean(isDeciding && isModelGraded) && attempt.verdict !== 'errored';
    attempt.isMutant ||= Boolean(isMutant);
  }
}
