// Loads results in bulk for the statistics.
import { type SQL, sql } from 'drizzle-orm';
import { toUsd } from '../../model/money';
import type { Verdict } from '../../model/result';
import { getOrAdd, groupBy, joinLists } from '../../util/collections';
import type { Db } from '../db';
import { compareBy } from '../groups';
import { loadKept } from '../kept-rows';
import { toKey, toRangeNumber } from '../range-stamps';
import { selectAll } from '../select';
import { ARM_BATCH, omitsFailures } from './counted';

const BYTES_EACH = 450;

type Known = number | null;
// biome-ignore format: in the order of the query
type GradeCells = [
  isDeciding: number, grader: string, score: Known, scores: Record<string, number>,
  isModelGraded: Known, isMutant: number, expectations: Known, gradedAt: Known,
];
// biome-ignore format: in the order of the query
type Cells = [
  id: number, name: string, modelIsGuess: number, trial: number, verdict: Verdict, grader: string, score: Known,
  metadata: string | null, latencyMs: Known, cost: Known, reportedCost: Known, costIsPartial: number,
  input: Known, output: Known, cacheRead: Known, cacheWrite: Known, runId: string | null, decidesRun: Known,
  grades: GradeCells[],
];

/** A batch's rows come as one JSON text, which is read in half the time that the driver takes cell by cell. */
function queryResultFigures(db: Db, where: SQL, isPartial: SQL) {
  const rows = sql<string>`
      json_group_array(json_array(
        id, "case", model_is_guess, trial, verdict, grader, score,
        metadata, duration_ms, cost, reported_cost, cost_is_partial,
        input, output, cache_read, cache_write, (select uid from runs where runs.id = results.run_id),
        (select result_id from runs where runs.id = results.run_id) = results.id, (
          select json_group_array(json_array(
            grades.id = grade_id, grades.grader, grades.score, json(scores),
            details ->> 'isModelGraded', details ->> 'mutant' is not null,
            json_array_length(details, '$.expectations.found') + json_array_length(details, '$.expectations.missed'),
            details ->> 'gradedAt'))
          from grades where result_id = results.id and (scores <> '{}' or details is not null or grades.id <> grade_id)
            and not is_deleted and +source_id not in (select id from sources where state in ('pending', 'stale')))))`;
  const batches = selectAll(
    db,
    { ...ARM_BATCH, isPartial, rows },
    sql`from results where ${where} group by suite, model, variant, batch`,
  );
  const parsed = new Map<string, Record<string, string>>();
  return batches.map(({ suite, model, variant, batch, isPartial, rows }) =>
    (JSON.parse(rows) as Cells[]).map((cells) => {
      // biome-ignore format: in the order of the query
      const [
        id, name, modelIsGuess, trial, verdict, grader, score,
        metadata, latencyMs, cost, reportedCost, costIsPartial,
        input, output, cacheRead, cacheWrite, runId, decidesRun, grades,
      ] = cells;
      // biome-ignore format: a line a subject
      const result = {
        suite, model, variant, batch, case: name, trial, runId, decidesRun: decidesRun === 1,
        modelIsGuess: modelIsGuess > 0, omitsFailures: isPartial === 1, verdict, grader, score,
        metadata: metadata === null ? null : getOrAdd(parsed, metadata, () => JSON.parse(metadata)),
        costUsd: toUsd(cost), reportedCostUsd: toUsd(reportedCost), costIsPartial: costIsPartial > 0,
        latencyMs, tokens: { input, output, cacheRead, cacheWrite },
      };
      return { id, result, grades: grades.map(toGrade) };
    }),
  );
}

type Figures = ReturnType<typeof queryResultFigures>[number][number];

/** By arm and batch. What `build` makes is kept, so every call must pass the same function. */
export function loadResultFigures<T>(db: Db, where: SQL, build: (figures: Figures) => T): Readonly<T>[] {
  const isPartial = omitsFailures(db);
  const split = (ofBatch: Figures[]) =>
    [...groupBy(ofBatch, ({ id }) => toRangeNumber(id)).values()].flatMap((own) => {
      if (!own[0]) return [];
      const { suite, model, variant, batch } = own[0].result;
      return { id: own[0].id, suite, model, variant, batch, built: own.map(build) };
    });
  const parts = loadKept(
    db,
    { table: 'results', where },
    {
      name: toKey(sql`figures ${isPartial}`),
      load: (some) => queryResultFigures(db, some, isPartial).flatMap(split),
      weigh: ({ built }) => built.length * BYTES_EACH,
    },
  );
  return joinLists(parts.sort(compareBy(['suite', 'model', 'variant', 'batch'])).map(({ built }) => built));
}

function toGrade([isDeciding, grader, score, scores, isModelGraded, isMutant, expectations, gradedAt]: GradeCells) {
  const details = { gradedAt: gradedAt ?? 0, isModelGraded: !!isModelGraded, isMutant: !!isMutant, expectations };
  return { isDeciding: !!isDeciding, grader, score, scores, details };
}
