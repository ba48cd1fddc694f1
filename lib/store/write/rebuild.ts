import { sql } from 'drizzle-orm';
import { getRunLabels, type StoredRun } from '../../derive/stored-run';
import { FAMILIES, type Family } from '../../derive/versions';
import { distinct, isPresent } from '../../util/collections';
import { createAttemptReader, listResultsOfRun } from '../attempts';
import { findAffectedCopies } from '../copies';
import { type Db, execute } from '../db';
import { loadRun } from '../fragments';
import { bumpRevision } from '../revision';
import { grades, parts, runs } from '../schema';
import { jsonList, selectOne, selectValues } from '../select';
import { writeClaims } from './call-claims';
import { rebuildFailures } from './failure-rows';
import { addRunKeys, type RunKey, relink, removeRunKeys } from './links';
import { recordResultModels, refreshResult, regroupSeries } from './result-rows';
import { clearRunRows, writeRunRows } from './run-rows';
import { findOutdated, listPassing } from './twins';

/** The runs (by public id) and the series of grades whose sources have changed. */
export interface Touched {
  runs: string[];
  series: string[];
}

/** `among` narrows the grades. */
export function findTouched(db: Db, sourceIds: number[], among = sql`1`): Touched {
  const ids = jsonList(sourceIds);
  const uids = selectValues(db, parts.runUid, sql`from parts where source_id in ${ids} order by id`);
  const series = selectValues(
    db,
    grades.series,
    sql`from grades where source_id in ${ids} and ${among} group by series order by min(id)`,
  );
  return {
    runs: uids.concat(findAffectedCopies(db, 'parts', ids)),
    series: series.concat(findAffectedCopies(db, 'grades', ids)),
  };
}

/** This many merged runs stay in memory between the two passes; the rest are merged twice. */
export const MAX_CACHED_RUNS = 100;
/** What a new grade can change of a run whose fragments are the same. */
const GRADED_FAMILIES = FAMILIES.filter((family) => family !== 'calls');

/** What the first pass learns about runs, by id. */
interface Registry {
  /** Those whose rows must be derived again. */
  dirty: Set<number>;
  /** Those that had no rows. */
  added: Set<number>;
  /** Those that share no model call with another. */
  apart: Set<number>;
}

/**
 * Brings every derived row up to date with the ready sources, inside the caller's transaction. Rows are worked out
 * afresh from all their sources, never adjusted, which is why totals do not depend on the order of imports.
 */
export function rebuildDerivedRows(db: Db, touched: Touched): void {
  const kept = new Map<string, StoredRun>();
  const registry: Registry = { dirty: new Set(), added: new Set(), apart: new Set() };
  const dirtyRuns = registry.dirty;

  const runKeys = distinct(touched.runs).flatMap((uid) => {
    const run = loadRun(db, uid);
    if (run && kept.size < MAX_CACHED_RUNS) kept.set(uid, run);
    return registerRun(db, uid, run, registry);
  });

  if (touched.series.length) bumpRevision(db);
  const regrouped = distinct(touched.series).map((series) => regroupSeries(db, series));
  const [changed, removed] = [regrouped.flatMap((one) => one.kept), regrouped.flatMap((one) => one.removed)];
  const getAttempt = createAttemptReader(db);
  const links = relink(db, changed, removed, runKeys, getAttempt);
  const linkedRuns = [
    ...[...changed, ...removed].map(({ runId }) => runId),
    ...links.flatMap(({ from, to }) => [from, to]),
  ];
  const changedRuns = new Set(dirtyRuns);
  for (const id of linkedRuns.filter(isPresent)) dirtyRuns.add(id);

  const rewriteRun = (id: number, families: Family[]) => {
    const row = selectOne(db, { id: runs.id, uid: runs.uid }, sql`from runs where id = ${id}`);
    const run = row && (kept.get(row.uid) ?? loadRun(db, row.uid));
    const known = { isBlank: registry.added.delete(id), isApart: registry.apart.has(id), getAttempt };
    if (row && run) writeRunRows(db, row, run, families, known);
    else removeRun(db, id);
  };
  const passedBefore = listPassing(db, dirtyRuns);
  for (const id of dirtyRuns) rewriteRun(id, changedRuns.has(id) ? FAMILIES : GRADED_FAMILIES);
  for (const id of findOutdated(db, [...passedBefore, ...listPassing(db, dirtyRuns)])) rewriteRun(id, ['failures']);
  const dirtyResults = new Set([
    ...links.map(({ result }) => result),
    ...[...dirtyRuns].flatMap((id) => listResultsOfRun(db, id)),
  ]);
  const sharerCounts = new Map<string, number>();
  for (const id of dirtyResults) refreshResult(db, id, getAttempt(id), sharerCounts);
  const changedIds = changed.map(({ id }) => id);
  if (changedIds.length) recordResultModels(db, changedIds);
  rebuildFailures(db, [...dirtyResults, ...changedIds, ...removed.map(({ id }) => id)]);
}

/** If nothing was removed, runs can be rebuilt in small groups, so that each is merged only once. Grades would have them derived twice. */
export function rebuildAddedRows(db: Db, { runs, series }: Touched): void {
  const waiting = distinct(runs);
  let start = 0;
  for (; series.length === 0 && start + MAX_CACHED_RUNS < waiting.length; start += MAX_CACHED_RUNS)
    rebuildDerivedRows(db, { runs: waiting.slice(start, start + MAX_CACHED_RUNS), series: [] });
  rebuildDerivedRows(db, { runs: waiting.slice(start), series });
}

/** Writes what other rows depend on: the run's times, the model calls it holds, and its keys for linking. */
function registerRun(db: Db, uid: string, run: StoredRun | null, { dirty, added, apart }: Registry): RunKey[] {
  const labels = run ? getRunLabels(run).stated : {};
  const known = sql`${run?.startedAt ?? null}, ${run?.endedAt ?? null}, ${JSON.stringify(labels)}`;
  let [id] = selectValues(db, runs.id, sql`from runs where uid = ${uid}`);
  if (id === undefined) {
    if (!run) return [];
    const insert = sql`insert into runs (uid, tags, started_at, ended_at, stated) values (${uid}, '[]', ${known})`;
    id = Number(execute(db, insert).lastInsertRowid);
    added.add(id);
  } else if (run) execute(db, sql`update runs set (started_at, ended_at, stated) = (${known}) where id = ${id}`);
  dirty.add(id);
  const sharers = writeClaims(db, id, run?.calls.filter(({ portable }) => portable).map((call) => call.id) ?? []);
  if (sharers.length === 0) apart.add(id);
  for (const sharer of sharers) {
    dirty.add(sharer);
    apart.delete(sharer);
  }
  const before = added.has(id) ? [] : removeRunKeys(db, id);
  return run ? [...before, ...addRunKeys(db, id, run, labels)] : before;
}

function removeRun(db: Db, id: number): void {
  bumpRevision(db);
  clearRunRows(db, id);
  execute(db, sql`delete from runs where id = ${id}`);
}
