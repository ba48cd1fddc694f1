// The tool calls that runs made, counted and listed for the permission queries.
import { eq, type SQL, sql } from 'drizzle-orm';
import { ARM_SEPARATOR } from '../../model/names';
import { unpack } from '../../util/compress';
import { type Db, memoizeRead, oncePerDb } from '../db';
import { mergeRows, nameRuns, selectGroups } from '../groups';
import {
  distinctCalls,
  recordedPolicies,
  refusedCalls,
  runCalls,
  runs,
  runTools,
  toolsets,
  toolTotals,
} from '../schema';
import { jsonList, like, selectAll, unqualified } from '../select';
import type { Selection } from '../selection';

/** The label of a run that rows are grouped by. `caller` is its model, and brings the calls that other models made. */
export type Label = 'caller' | 'model' | 'arm' | 'variant' | 'suite' | 'case' | 'project' | 'batch' | 'mode';

const ARM = sql`coalesce(coalesce(runs.model, '') || ${ARM_SEPARATOR} || runs.variant, runs.model)`;

const selectLabel = (by: Label) => like(runs.model, by === 'arm' ? ARM : sql`${runs[by === 'caller' ? 'model' : by]}`);

const selectPlaces = (by: Label) => ({
  column: selectLabel(by),
  guestCalls: like(runCalls.guestCalls, by === 'caller' ? sql`guest_calls` : sql`null`),
});

export function countToolCalls(db: Db, chosen: Selection, label: Label) {
  const call = unqualified({ tool: runTools.tool, kind: runTools.kind });
  const sum = { ok: sql<number>`sum(ran)`, error: sql<number>`sum(errored)`, unanswered: sql<number>`sum(unanswered)` };
  const from = (rows: SQL) => sql`${nameRuns(rows)} cross join run_tools on run_id = runs.id`;
  const column = like(runs.model, sql`nullif(model, '')`);
  const byKind =
    chosen.isEverything && (label === 'model' || label === 'caller')
      ? selectAll(db, { ...call, column, ...sum }, sql`from tool_totals group by 1, 2, 3`)
      : selectGroups(db, { table: 'runs', where: chosen.runs, by: { ...call, column: selectLabel(label) }, sum, from });
  // A tool that formats class differently keeps the first of its kinds.
  return mergeRows(byKind, ['tool', 'column'], (into, row) => {
    for (const result of ['ok', 'error', 'unanswered'] as const) into[result] += row[result];
  });
}

export const countRefusals = (db: Db, chosen: Selection, by: Label) =>
  selectAll(
    db,
    { tool: refusedCalls.tool, column: selectLabel(by), result: refusedCalls.refusedBy, calls: sql<number>`count(*)` },
    sql`from refused_calls cross join runs on runs.id = run_id where ${chosen.runs} group by 1, 2, 3`,
  );

/** `tools` is null where the runs do not list theirs. */
export function countOffers(db: Db, chosen: Selection, by: Label) {
  const tools = like(toolsets.tools, sql`(select tools from toolsets where id = toolset_id)`);
  const fields = { column: selectLabel(by), tools, runs: sql<number>`count(*)` };
  const rows = selectAll(db, fields, sql`from runs where ${chosen.runs} group by 1, toolset_id`);
  return rows.map((row): Omit<typeof row, 'tools'> & { tools: string[] | null } => row);
}

/** Calls with the same tool and uses are grouped, so that only their keys cross from SQLite. */
export function groupCallsByUses(db: Db, tools: string[]) {
  const fields = { tool: distinctCalls.tool, uses: distinctCalls.uses, keys: sql<string>`group_concat(id)` };
  return selectAll(db, fields, sql`from distinct_calls where tool in ${tools} group by tool, uses`).map(
    ({ tool, uses, keys }) => ({ tool, uses: uses.split('\n'), keys: keys.split(',').map(Number) }),
  );
}

const withCalls = (chosen: Selection) => sql`from runs cross join run_calls on run_id = runs.id where ${chosen.runs}`;

const joinCalls = (rows: SQL) => sql`${nameRuns(rows)} cross join run_calls on run_id = runs.id`;

export const countRunsByColumn = (db: Db, chosen: Selection, label: Label, { onlyClaude = false } = {}) =>
  selectGroups(db, {
    table: 'runs',
    where: chosen.runs,
    from: (rows) => sql`${joinCalls(rows)} ${onlyClaude ? sql`where is_claude` : sql``}`,
    by: { column: selectLabel(label) },
    sum: { runs: sql<number>`count(*)` },
  });

export const listPackedCalls = (db: Db, chosen: Selection, by: Label) =>
  selectAll(db, { ...selectPlaces(by), calls: runCalls.calls }, withCalls(chosen));

/** Only the runs in which another model made a call. */
export const listRunsWithGuests = (db: Db, chosen: Selection) =>
  selectAll(
    db,
    { ...selectPlaces('caller'), calls: runCalls.calls },
    sql`from run_calls indexed by run_calls_guests cross join runs on runs.id = run_id
      where guest_calls is not null and ${chosen.runs}`,
  );

export function loadToolKinds(db: Db) {
  const fields = { tool: toolTotals.tool, kind: like(toolTotals.kind, sql`min(kind)`) };
  return new Map(selectAll(db, fields, sql`from tool_totals group by tool`).map(({ tool, kind }) => [tool, kind]));
}

/** Newest first, each with the policy that it recorded. `rows` are those of `foldRanges`. */
export function listRunsWithCalls(db: Db, rows: Selection | SQL, by: Label) {
  const from = 'runs' in rows ? withCalls(rows) : sql`from ${joinCalls(rows)}`;
  // A replay knows a policy by its identity, so every list of one snapshot must share them.
  const policies = memoizeRead(db, 'recorded policies', () => {
    const recorded = db.select().from(recordedPolicies).all();
    return new Map(recorded.map(({ id, permissions }) => [id, permissions]));
  });
  const { uid: id, externalId, title, model, variant, trial, status, mode, startedAt, sortAt } = runs;
  const { cwd, isClaude, policyId, calls } = runCalls;
  const label = { id, externalId, title, model, variant, case: runs.case, trial, status, startedAt };
  const fields = { ...label, mode, sortAt, cwd, isClaude, policyId, calls };
  // Sorted here, because SQLite would copy every list of calls to sort them.
  return selectAll(db, { ...fields, ...selectPlaces(by) }, from)
    .sort((a, b) => b.sortAt - a.sortAt || (a.id < b.id ? -1 : 1))
    .map((row) => Object.assign(row, { policy: policies.get(row.policyId ?? 0) ?? null }));
}

export const loadRunsWithCalls = (db: Db, ids: string[], by: Label) =>
  listRunsWithCalls(db, sql`runs where uid in ${jsonList(ids)}`, by);

const callByKey = oncePerDb((db) => {
  const { id, hash, tool, uses, target } = distinctCalls;
  // The column's own decoder would turn a short target, which is stored as text, into bytes.
  const fields = { hash, tool, uses, target: sql<typeof target._.data>`${target}` };
  return db
    .select(fields)
    .from(distinctCalls)
    .where(eq(id, sql.placeholder('key')))
    .prepare();
});

export function loadCall(db: Db, key: number) {
  const row = callByKey(db).get({ key });
  if (!row) throw new Error(`The store has lost call ${key}; \`spoor reindex\` rebuilds it.`);
  const { hash, tool, uses, target } = row;
  const text = typeof target === 'string' ? target : unpack<string>(target);
  return { id: hash.toString('hex'), tool, uses: uses.split('\n'), target: text };
}
