// Loads what a run's rows depend on, has them derived, and stores them.
import { sql } from 'drizzle-orm';
import type { SQLiteTable } from 'drizzle-orm/sqlite-core';
import type { RunInput } from '../../derive/rows/input';
import { deriveRun, type RunRows } from '../../derive/run';
import type { StoredRun } from '../../derive/stored-run';
import { FAMILIES, type Family } from '../../derive/versions';
import { FINISHED_GRADER } from '../../model/result';
import { distinct } from '../../util/collections';
import { type AttemptReader, createAttemptReader, loadSiblingAttempts } from '../attempts';
import { findRunConfig, loadConfigured } from '../configured';
import { createInserter, type Db, execute } from '../db';
import { loadEvidence } from '../evidence';
import { findRepeatedCalls } from '../fragments';
import { getPricer } from '../prices';
import { createBodyReader } from '../read/body-reader';
import { loadRunNotes } from '../read/notes';
import { bumpRevision } from '../revision';
import * as schema from '../schema';
import { hasRows, selectAll, selectOne, selectValues } from '../select';
import { buildSelection } from '../selection';
import { clearCallRows, writeCallRows } from './call-rows';
import { loadRating, writeFailureRows } from './failure-rows';
import { moveFormerNotes } from './move-notes';
import { listTwins } from './twins';

const saveRun = createInserter(schema.runs, { replace: true });
const insertAttribute = createInserter(schema.runMarks);
const insertUsage = createInserter(schema.runUsage);
const insertTimes = createInserter(schema.callTimes);
const insertCost = createInserter(schema.runCosts);
const insertBlock = createInserter(schema.stepBlocks);
const insertRefused = createInserter(schema.refusedCalls);
const insertTools = createInserter(schema.runTools);
const insertCheck = createInserter(schema.contractChecks);
const insertViolation = createInserter(schema.violations);

/** Attributes for filters. The others belong to linking, which comes before these rows are written. */
const FILTER_ATTRIBUTES = ['has', 'command', 'tag', 'broke', 'did', 'user_tool'];

/** The tables in which each family has rows by `run_id`. */
const TABLES: Record<Family, SQLiteTable[]> = {
  runs: [schema.runUsage, schema.contractChecks, schema.violations],
  times: [schema.callTimes],
  cost: [schema.runCosts],
  steps: [schema.stepBlocks],
  tools: [schema.refusedCalls, schema.runTools],
  calls: [],
  failures: [schema.failures, schema.runSigns, schema.suspectPasses],
};

export function clearRunRows(db: Db, id: number, families = FAMILIES): void {
  for (const table of families.flatMap((family) => TABLES[family]))
    execute(db, sql`delete from ${table} where run_id = ${id}`);
  if (families.includes('calls')) clearCallRows(db, id);
  if (families.includes('runs'))
    execute(
      db,
      sql`delete from run_marks indexed by run_marks_run where run_id = ${id} and field in ${FILTER_ATTRIBUTES}`,
    );
}

/** Gives the values as they are stored. */
export function addAttributes(db: Db, runId: number, field: string, values: string[]): string[] {
  const stored = distinct(distinct(values).map((one) => one.toWellFormed()));
  for (const value of stored) insertAttribute(db, { field, value, runId });
  return stored;
}

export function recordModel(db: Db, name: string | null): void {
  if (name) execute(db, sql`insert or ignore into models (name) values (${name})`);
}

/** If a run has several results, a real grade outranks `finished` and unscored ones, and a failure a pass. */
function loadDecidingResult(db: Db, runId: number, getAttempt: AttemptReader): RunInput['result'] {
  const { id, trial } = schema.results;
  const result = selectOne(
    db,
    { id, trial },
    sql`from results where run_id = ${runId}
    order by verdict = 'unscored', grader = ${FINISHED_GRADER}, verdict not in ('failed', 'errored'), uid limit 1`,
  );
  const attempt = result && getAttempt(result.id);
  if (!result || !attempt) return null;
  const siblings = loadSiblingAttempts(db, runId, attempt);
  return { ...result, attempt, siblings, loadEvidence: () => loadEvidence(db, attempt) };
}

function loadViolations(db: Db, runId: number) {
  const { contract, step, message, isAttempt } = schema.violations;
  return selectAll(
    db,
    { contract, step, message, isAttempt },
    sql`from violations where run_id = ${runId} order by ordinal`,
  );
}

type RunIds = { id: number; uid: string };

/** What a caller already knows of a run, which saves looking. */
interface Known {
  /** It has no rows yet. */
  isBlank?: boolean;
  /** It shares no model call with another run. */
  isApart?: boolean;
  getAttempt?: AttemptReader;
}

/** Replaces a run's rows in the given families. */
export function writeRunRows(
  db: Db,
  { id: runId, uid }: RunIds,
  run: StoredRun,
  families: Family[],
  known: Known = {},
): void {
  const has = (family: Family) => families.includes(family);
  if (has('runs')) moveFormerNotes(db, uid, run);
  const input: RunInput = {
    run,
    result: loadDecidingResult(db, runId, known.getAttempt ?? createAttemptReader(db)),
    repeated: known.isApart ? new Set() : findRepeatedCalls(db, runId),
    notes: loadRunNotes(db, uid),
    violations: has('runs') ? undefined : loadViolations(db, runId),
    readBody: createBodyReader(db, run),
    listTwins: (of) => listTwins(db, of),
    matchesFilter: (filter) =>
      hasRows(db, sql`from runs where runs.id = ${runId} and ${buildSelection(db, { filter }).runs}`),
    rateSignature: (suite, sign) => loadRating(db, suite, sign),
  };
  const config = findRunConfig(run);
  const rows = deriveRun(input, { pricer: getPricer(db, config), contracts: loadConfigured(db, 'contracts', config) });
  bumpRevision(db);
  // `writeCallRows` replaces the calls itself.
  if (!known.isBlank)
    clearRunRows(
      db,
      runId,
      families.filter((family) => family !== 'calls'),
    );
  if (has('runs')) writeSummary(db, { id: runId, uid }, rows);
  if (has('times')) for (const row of rows.times) insertTimes(db, { runId, ...row });
  const lines = has('cost') && rows.cost;
  if (lines) insertCost(db, { runId, lines });
  if (has('steps')) for (const row of rows.steps) insertBlock(db, { runId, ...row });
  if (has('tools')) {
    const { counts, refused } = rows.tools;
    for (const row of counts) insertTools(db, { runId, ...row });
    for (const row of refused) insertRefused(db, { runId, ...row });
  }
  if (has('calls')) writeCallRows(db, runId, rows.calls, { overwrites: !has('runs') });
  // After the others, because a set of contracts may be limited to a filter, which reads them.
  if (has('runs')) writeContractRows(db, runId, rows.contracts);
  if (has('failures')) writeFailureRows(db, runId, rows.failures);
}

function writeSummary(db: Db, { id, uid }: RunIds, { row, usage, offeredTools, attributes }: RunRows): void {
  saveRun(db, { id, uid, reason: null, toolsetId: offeredTools && saveToolset(db, offeredTools), ...row });
  for (const own of usage) insertUsage(db, { runId: id, ...own });
  for (const model of distinct([row, ...usage].map((one) => one.model))) recordModel(db, model);
  for (const [field, values] of Object.entries(attributes)) addAttributes(db, id, field, values);
}

function writeContractRows(db: Db, runId: number, { standings, violations }: RunRows['contracts']): void {
  if (standings) insertCheck(db, { runId, standings });
  if (violations.length === 0) return;
  for (const violation of violations) insertViolation(db, { runId, ...violation });
  execute(db, sql`update runs set status = 'failed' where id = ${runId}`);
  addAttributes(db, runId, 'has', ['violation']);
  const broken = violations.map(({ contract }) => contract);
  addAttributes(db, runId, 'broke', broken);
}

function saveToolset(db: Db, tools: string[]): number | null {
  const key = JSON.stringify(tools);
  execute(db, sql`insert or ignore into toolsets (tools) values (${key})`);
  return selectValues(db, schema.toolsets.id, sql`from toolsets where tools = ${key}`)[0] ?? null;
}
