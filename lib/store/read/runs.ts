import { eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import { toUsd } from '../../model/money';
import type { RunOrder, RunSort } from '../../model/sorting';
import { pickTokens } from '../../model/tokens';
import { UserError } from '../../util/errors';
import { toIso } from '../../util/time';
import type { Db } from '../db';
import { countKept } from '../kept-rows';
import { readsAnotherTable, testEachRow } from '../linked-rows';
import { type RunRow, runs } from '../schema';
import { countRows, selectOne, selectValues } from '../select';
import { buildSelection, type Scope } from '../selection';
import { findSnippets } from './snippets';

interface RunQuery extends Scope, RunOrder {
  limit?: number;
  /** Cursors from an earlier page. */
  after?: string;
  before?: string;
}

const MIN_COMMON_SHARE = 1 / 16;

type Key = [value: string | number, id: number];

const NUMBERS: Partial<Record<RunSort, string>> = {
  score: 'score',
  calls: 'tool_calls',
  errors: 'tool_errors',
  tokens: 'total_tokens',
  cost: 'cost',
  duration: 'duration_ms',
};

/** Keyset paging: a page starts from a row's key, so a deep page costs what the first does. */
function buildOrdering({ sort = 'time', order = 'desc' }: RunOrder) {
  const isDescending = order === 'desc';
  const number = NUMBERS[sort];
  const unknown = number ? (isDescending ? '-9e15' : '9e15') : isDescending ? "''" : 'char(1114111)';
  const column = `coalesce(runs."${number ?? sort}", ${unknown})${number ? '' : ' collate nocase'}`;
  const time = isDescending ? 'runs.sort_at' : 'coalesce(runs.started_at, 9e15)';
  const value = sql<Key[0]>`${sql.raw(sort === 'time' ? time : column)}`;
  const towards = (isForward: boolean) => {
    const [direction, beyond] = isForward === isDescending ? [sql`desc`, sql`<`] : [sql`asc`, sql`>`];
    return {
      by: sql`${value} ${direction}, runs.id ${direction}`,
      from: ([at, id]: Key) => sql`(${value}, runs.id) ${beyond} (${at}, ${id})`,
    };
  };
  return { value, forward: towards(true), backward: towards(false) };
}

const toCursor = (key: Key): string => Buffer.from(JSON.stringify(key)).toString('base64url');

function fromCursor(cursor: string): Key {
  try {
    const [value, id]: unknown[] = JSON.parse(Buffer.from(cursor, 'base64url').toString());
    if ((typeof value === 'string' || typeof value === 'number') && typeof id === 'number') return [value, id];
  } catch {
    // Reported below, as any other cursor that is not one of ours.
  }
  throw new UserError('That page link is damaged. Start again from the first page.');
}

const countRuns = (db: Db, where: SQL): number => countRows(db, sql`from runs where ${where}`);

/** A filter on the run's own row is counted by an index sooner than its ids are kept. */
const countAll = (db: Db, where: SQL): number =>
  readsAnotherTable(where) ? countKept(db, { table: 'runs', where }) : countRuns(db, where);

const getLastId = (db: Db): number => selectValues(db, sql<number | null>`max(id)`, sql`from runs`)[0] ?? 0;

export function listRuns(db: Db, query: RunQuery = {}) {
  const chosen = buildSelection(db, query);
  const { value, forward, backward } = buildOrdering(query);
  const cursor = query.before ?? query.after;
  const way = query.before ? backward : forward;
  const total = countAll(db, chosen.runs);
  // In order of time, an index gives a page of a common kind of run sooner than all of them can be listed.
  const isCommon =
    (query.sort ?? 'time') === 'time' && total > Math.max(query.limit ?? 50, getLastId(db) * MIN_COMMON_SHARE);
  const where = isCommon ? testEachRow(chosen.runs) : chosen.runs;
  const rows = db
    .select({ ...getTableColumns(runs), key: value })
    .from(runs)
    .where(cursor ? sql`${where} and ${way.from(fromCursor(cursor))}` : where)
    .orderBy(way.by)
    .limit(query.limit ?? 50)
    .all();
  if (query.before) rows.reverse();
  const [first, last] = [rows[0], rows.at(-1)];
  const offset = cursor && first ? countRuns(db, sql`${chosen.runs} and ${backward.from([first.key, first.id])}`) : 0;
  const snippets = findSnippets(db, rows, chosen.terms);
  return {
    total,
    runs: rows.map((row) => ({
      ...toRunSummary(row),
      ...(snippets.has(row.uid) && { snippet: snippets.get(row.uid) }),
    })),
    offset,
    next: last && offset + rows.length < total ? toCursor([last.key, last.id]) : null,
    previous: first && offset > 0 ? toCursor([first.key, first.id]) : null,
  };
}

export function findNeighbours(db: Db, { id, ...query }: Scope & RunOrder & { id: string }) {
  const chosen = buildSelection(db, query);
  const { value, forward, backward } = buildOrdering(query);
  const total = countAll(db, chosen.runs);
  const own = selectOne(db, { value, id: runs.id }, sql`from runs where uid = ${id} and ${chosen.runs}`);
  if (!own) return { position: null, total, previous: null, next: null };
  const beyond = (way: typeof forward) => sql`${chosen.runs} and ${way.from([own.value, own.id])}`;
  const nearest = (way: typeof forward) =>
    selectValues(db, runs.uid, sql`from runs where ${beyond(way)} order by ${way.by} limit 1`)[0] ?? null;
  return { position: countRuns(db, beyond(backward)) + 1, total, previous: nearest(backward), next: nearest(forward) };
}

/** By Spoor's id, or by the file's where only one run has it. */
export function findRun(db: Db, id: string): RunRow | undefined {
  const former = sql`${runs.id} in (select run_id from run_marks where field = 'former' and value = ${id}
    union all select runs.id from former_runs cross join runs on runs.uid = run_uid where former_runs.uid = ${id})`;
  const byUid = db.select().from(runs).where(eq(runs.uid, id)).get() ?? db.select().from(runs).where(former).get();
  const [only, another] = byUid ? [byUid] : db.select().from(runs).where(eq(runs.externalId, id)).limit(2).all();
  return another ? undefined : only;
}

export function toRunSummary(row: RunRow) {
  return {
    id: row.uid,
    externalId: row.externalId,
    title: row.title,
    status: row.status,
    verdict: row.verdict,
    ending: row.ending,
    hasOwnVerdict: row.hasOwnVerdict,
    hasNote: row.hasNote,
    reason: row.reason,
    score: row.score,
    model: row.model,
    suite: row.suite,
    case: row.case,
    variant: row.variant,
    batch: row.batch,
    trial: row.trial,
    project: row.project,
    tags: row.tags,
    startedAt: toIso(row.startedAt),
    durationMs: row.durationMs,
    steps: row.steps,
    modelCalls: row.modelCalls,
    toolCalls: row.toolCalls,
    toolErrors: row.toolErrors,
    deniedCalls: row.deniedCalls,
    strip: row.strip,
    tokens: pickTokens(row),
    tokensArePartial: row.tokensArePartial,
    costUsd: toUsd(row.cost),
    costIsEstimate: row.cost !== row.reportedCost,
    costIsPartial: row.costIsPartial,
  };
}
