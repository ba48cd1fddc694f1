// A result finds its run by session id, else by path, else by labels, else by a file named after its case.
import { type SQL, sql } from 'drizzle-orm';
import {
  chooseByPath,
  getAwaitedSuffix,
  getLinkPaths,
  getLookupSuffixes,
  type Linkable,
  type LinkableResult,
  pairUp,
} from '../../derive/assemble/linking';
import { listLinkKeys, type StoredRun } from '../../derive/stored-run';
import type { Labels } from '../../model/labels';
import { isPlaceholderId } from '../../model/names';
import { distinct, flatMap, getOrAdd, isPresent } from '../../util/collections';
import type { AttemptReader } from '../attempts';
import { findOriginRun } from '../copies';
import { type Db, execute } from '../db';
import { results, runMarks, runs, sources } from '../schema';
import { hasRows, jsonList, like, returning, selectAll, selectValues } from '../select';
import type { ResultKeys } from './result-rows';
import { addAttributes } from './run-rows';

export interface RunKey {
  field: string;
  value: string;
}

export interface LinkChange {
  result: number;
  from: number | null;
  to: number | null;
}

const RUN_KEY = { field: runMarks.field, value: runMarks.value };
const LINK_FIELDS = ['session', 'path', 'lone', 'case', 'former'];
/** If this many runs share a file name, labels are unlikely to tell them apart, so none is linked. */
const MAX_SAME_NAME_RUNS = 1000;

/** For a result that has found no run with its folder: the name by which a `lone` file could be its run. */
export const AWAITED_FILE_NAME = "substr(trajectory_name, instr(trajectory_name, '/') + 1)";

const runKeysSql = (runId: number): SQL =>
  sql`run_marks indexed by run_marks_run where run_id = ${runId} and field in ${LINK_FIELDS}`;

/** Removes the keys that results can find a run by, and gives them. */
export const removeRunKeys = (db: Db, runId: number): RunKey[] =>
  returning(db, sql`delete from ${runKeysSql(runId)}`, RUN_KEY);

export const addRunKeys = (db: Db, runId: number, run: StoredRun, labels: Labels): RunKey[] =>
  flatMap(Object.entries(listLinkKeys(run, labels)), ([field, values]) =>
    addAttributes(db, runId, field, values).map((value) => ({ field, value })),
  );

function selectResults(db: Db, where: SQL): ResultKeys[] {
  const { id, trial, runId, sessionId, trajectory } = results;
  return selectAll(
    db,
    { id, case: results.case, trial, runId, sessionId, trajectory },
    sql`from results where ${where}`,
  );
}

/** Relinks the given results, and any others that might match a run with one of the given keys. */
export function relink(
  db: Db,
  changed: ResultKeys[],
  removed: ResultKeys[],
  runKeys: RunKey[],
  getAttempt: AttemptReader,
): LinkChange[] {
  if (!hasRows(db, sql`from results`)) return [];
  const getValues = (wanted: string, keys: RunKey[]) =>
    distinct(keys.filter(({ field }) => field === wanted).map(({ value }) => value));
  const changes: LinkChange[] = [];
  const link = ({ id, runId }: ResultKeys, to: number | null, isByName: boolean) => {
    execute(db, sql`update results set run_id = ${to}, is_linked_by_name = ${Number(isByName)} where id = ${id}`);
    if (to !== runId) changes.push({ result: id, from: runId, to });
  };

  const findAmong = (column: string, field: string) => {
    const values = getValues(field, runKeys);
    return values.length ? selectResults(db, sql`${sql.raw(column)} in ${jsonList(values)}`) : [];
  };
  const mayName = [
    ...changed,
    ...findAmong('session_id', 'session'),
    ...findAmong('trajectory_name', 'path'),
    ...findAmong(`trajectory_name > '' and ${AWAITED_FILE_NAME}`, 'lone'),
  ];
  const hasCopies = hasRows(db, sql`from grades indexed by grades_origin where origin is not null`);
  const candidates = new Map<string, Linkable[]>();
  const unnamed = [...new Map(mayName.map((one) => [one.id, one])).values()].filter((result) => {
    const named =
      (hasCopies ? findOriginRun(db, result.id) : null) ??
      findBySession(db, result) ??
      findByPath(db, result, getAttempt, candidates);
    if (named !== null || result.runId !== null) link(result, named, named !== null);
    return named === null;
  });

  // Linking or unlinking a run changes the candidates for the other results of its case.
  const moved = [...changes.flatMap(({ from, to }) => [from, to]), ...removed.map(({ runId }) => runId)].filter(
    isPresent,
  );
  const movedKeys = moved.flatMap((id) => selectAll(db, RUN_KEY, sql`from ${runKeysSql(id)}`));
  const cases = distinct([
    ...getValues('case', [...runKeys, ...movedKeys]),
    ...[...unnamed, ...removed].map((one) => one.case),
  ]);
  const marked = sql<number>`exists (select 1 from run_marks where field = 'case' and run_marks.value = given.value)`;
  const withRuns = sql`from json_each(${JSON.stringify(cases)}) given
    where ${marked} or exists (select 1 from results where "case" = given.value and +run_id is not null)`;
  for (const { name, hasRuns } of selectAll(db, { name: sql<string>`given.value`, hasRuns: marked }, withRuns)) {
    const linkable = selectResults(
      db,
      sql`"case" = ${name} and not is_linked_by_name ${hasRuns ? sql`` : sql`and +run_id is not null`}`,
    );
    const isFree = sql`not exists (select 1 from results where run_id = runs.id and (is_linked_by_name or "case" <> ${name}))`;
    const runs = linkable.length ? findRunsByAttribute(db, 'case', name, isFree) : [];
    const pairs = pairUp(runs.length ? linkable.map((one) => toLinkableResult(one, getAttempt)) : [], runs);
    for (const result of linkable)
      if ((pairs.get(result.id) ?? null) !== result.runId) link(result, pairs.get(result.id) ?? null, false);
  }
  return changes;
}

function findBySession(db: Db, { sessionId }: ResultKeys): number | null {
  // A placeholder such as `test-session` identifies no run, but a numbered one such as `test-7` may.
  if (sessionId === null || (isPlaceholderId(sessionId) && !/[1-9]/.test(sessionId))) return null;
  const named = sql`from run_marks where field = 'session' and value = ${sessionId} limit 2`;
  const [only, another] = selectValues(db, runMarks.runId, named);
  return only && !another ? only : null;
}

/**
 * The longest suffix that any run has decides, and is stored: only a run with that suffix can change the link, so the
 * many files of a job that share one name do not each have all its results look again.
 */
function findByPath(
  db: Db,
  keys: ResultKeys,
  getAttempt: AttemptReader,
  known: Map<string, Linkable[]>,
): number | null {
  const { id, trajectory } = keys;
  if (trajectory === null) return null;
  const result = toLinkableResult(keys, getAttempt);
  const findRuns = (field: string, tail: string) =>
    getOrAdd(known, `${field} ${tail}`, () =>
      hasRows(db, sql`from run_marks where field = ${field} and value = ${tail}`)
        ? findRunsByAttribute(db, field, tail, sql`1 limit ${MAX_SAME_NAME_RUNS}`)
        : [],
    );
  const awaited = getAwaitedSuffix(trajectory, result.paths);
  const tails = getLookupSuffixes(trajectory);
  const tail = tails.find((one) => one === awaited || findRuns('path', one).length) ?? null;
  execute(db, sql`update results set trajectory_name = ${tail} where id = ${id} and trajectory_name is not ${tail}`);
  if (tail === null) return null;
  const [sharing, name = tail] = [findRuns('path', tail), tails.at(-1)];
  const runs = sharing.length ? sharing : findRuns('lone', name);
  return runs.length > 0 && runs.length < MAX_SAME_NAME_RUNS ? chooseByPath(result, trajectory, runs) : null;
}

function toLinkableResult({ id, trial }: ResultKeys, getAttempt: AttemptReader): LinkableResult {
  const attempt = getAttempt(id);
  const grades = attempt?.grades ?? [];
  return {
    id,
    trial,
    labels: attempt?.stated ?? {},
    paths: grades.map(({ path }) => path),
    importedAt: grades[0]?.importedAt ?? 0,
  };
}

function findRunsByAttribute(db: Db, field: string, value: string, where: SQL): Linkable[] {
  const rest = sql`from run_marks cross join runs on runs.id = run_id where field = ${field} and value = ${value} and ${where}`;
  const ofRun = sql`parts cross join sources on sources.id = source_id where run_uid = runs.uid and state = 'ready'`;
  const pathLists = sql`json_array(coalesce(origin ->> 'path', path), json(coalesce(origin -> 'aliases', aliases)))`;
  const importedAt = like(sources.importedAt, sql`(select min(imported_at) from ${ofRun})`);
  const paths = like(sources.aliases, sql`(select json_group_array(${pathLists}) from ${ofRun})`);
  const rows = selectAll(db, { id: runs.id, labels: runs.stated, importedAt, paths }, rest);
  return rows.map((row) => ({ ...row, paths: row.paths.flat(2).flatMap(getLinkPaths) }));
}
