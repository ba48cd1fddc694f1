// A result finds its run by session id, else by path, else by labels, else by a file named after its case.
import { type SQL, sql } from 'drizzle-orm';
import { caseNamesOf, type Linkable, pairByCase, pathTails } from '../../assemble/linking';
import { distinct, isPresent } from '../../model/collections';
import type { Labels } from '../../model/labels';
import { isPlaceholderId } from '../../model/names';
import { MAIN_THREAD } from '../../model/step';
import { loadAttempt } from '../attempts';
import type { Db } from '../db';
import type { StoredRun } from '../parts';
import type { ResultKeys } from './result-rows';
import { addMarks } from './run-rows';

const KEY_MARKS = ['session', 'path', 'case'];

/** Records what a run can be found by, in place of what it could before; returns both. */
export function writeRunKeys(
  db: Db,
  runId: number,
  run: StoredRun | null,
  labels: Labels,
): { field: string; value: string }[] {
  const own = sql`run_marks indexed by run_marks_run where run_id = ${runId} and field in ${KEY_MARKS}`;
  const before = db.all<{ field: string; value: string }>(sql`delete from ${own} returning field, value`);
  if (!run) return before;
  const paths = mainPaths(run);
  addMarks(db, runId, 'session', [run.externalId].filter(isPresent));
  addMarks(db, runId, 'path', paths.flatMap(pathTails));
  addMarks(db, runId, 'case', labels.case ? [labels.case] : paths.flatMap(caseNamesOf));
  return [...before, ...db.all<{ field: string; value: string }>(sql`select field, value from ${own}`)];
}

/** A subagent's file is not what a result means by its run. */
function mainPaths({ parts }: StoredRun): string[] {
  return parts
    .filter(({ steps, ending }) => ending || steps.some(({ thread }) => thread === MAIN_THREAD))
    .map(({ source }) => source.path);
}

const selectKeys = (db: Db, where: SQL): ResultKeys[] =>
  db.all(sql`select id, "case", run_id as runId, session_id as sessionId, trajectory from results where ${where}`);

/** `test-session` names no run. `test-7` may. */
const namesRun = (sessionId: string | null): sessionId is string =>
  sessionId !== null && (!isPlaceholderId(sessionId) || /[1-9]/.test(sessionId));
const isByCase = ({ sessionId, trajectory }: ResultKeys): boolean => !namesRun(sessionId) && trajectory === null;

export interface LinkChange {
  result: number;
  from: number | null;
  to: number | null;
}

/** Links again the given results, and all that may be after a run with one of the given keys. */
export function relink(
  db: Db,
  changed: ResultKeys[],
  removed: ResultKeys[],
  runKeys: { field: string; value: string }[],
): LinkChange[] {
  if (!db.get(sql`select 1 from results limit 1`)) return [];
  const valuesOf = (wanted: string) =>
    distinct(runKeys.filter(({ field }) => field === wanted).map(({ value }) => value));
  const named = [
    ...changed.filter((result) => !isByCase(result)),
    ...valuesOf('session').flatMap((value) => selectKeys(db, sql`session_id = ${value}`)),
    ...valuesOf('path').flatMap((value) =>
      value.includes('/') ? [] : selectKeys(db, sql`trajectory_name = ${value}`),
    ),
  ];
  const changes: LinkChange[] = [];
  const link = ({ id, runId }: ResultKeys, to: number | null) => {
    if (to === runId) return;
    db.run(sql`update results set run_id = ${to} where id = ${id}`);
    changes.push({ result: id, from: runId, to });
  };
  for (const result of new Map(named.map((one) => [one.id, one])).values()) {
    if (!isByCase(result)) link(result, findNamed(db, result));
  }
  // A run that a named result has just taken or left changes the choice for the others of its case.
  const movedRuns = [...changes.flatMap(({ from, to }) => [from, to]), ...removed.map(({ runId }) => runId)].filter(
    isPresent,
  );
  const movedCases = movedRuns.flatMap((id) =>
    db.all<{ value: string }>(
      sql`select value from run_marks indexed by run_marks_run where run_id = ${id} and field = 'case'`,
    ),
  );
  const cases = [
    ...valuesOf('case'),
    ...movedCases.map(({ value }) => value),
    ...[...changed, ...removed].filter(isByCase).map((one) => one.case),
  ];
  for (const name of distinct(cases)) {
    const hasCandidates = runsMarked(db, 'case', name).length > 0;
    const seekers = selectKeys(
      db,
      sql`"case" = ${name} and trajectory is null ${hasCandidates ? sql`` : sql`and run_id is not null`}`,
    ).filter(isByCase);
    const pairs =
      seekers.length && hasCandidates
        ? pairByCase(
            seekers.map((one) => asSeeker(db, one)),
            freeRuns(db, name, seekers),
          )
        : null;
    for (const result of seekers) link(result, pairs?.get(result.id) ?? null);
  }
  return changes;
}

/** At most two, which is enough to tell one from several. */
function runsMarked(db: Db, field: string, value: string): number[] {
  return db
    .all<{ id: number }>(sql`select run_id as id from run_marks where field = ${field} and value = ${value} limit 2`)
    .map(({ id }) => id);
}

function findNamed(db: Db, { sessionId, trajectory }: ResultKeys): number | null {
  const [bySession, another] = namesRun(sessionId) ? runsMarked(db, 'session', sessionId) : [];
  if (bySession !== undefined && another === undefined) return bySession;
  for (const tail of pathTails(trajectory ?? '')) {
    const [id, other] = runsMarked(db, 'path', tail);
    if (id !== undefined) return other === undefined ? id : null;
  }
  return null;
}

function asSeeker(db: Db, { id }: ResultKeys): Linkable {
  const attempt = loadAttempt(db, id);
  return { id, labels: attempt?.stated ?? {}, paths: attempt?.grades.map(({ path }) => path) ?? [] };
}

/** The runs that answer to a case, except those that some other result has. */
function freeRuns(db: Db, name: string, seekers: ResultKeys[]): Linkable[] {
  const own = new Set(seekers.map(({ id }) => id));
  const rows = db.all<{ id: number; stated: string; paths: string; owners: string }>(sql`
    select runs.id, runs.stated,
      (select json_group_array(path) from parts cross join sources on sources.id = source_id where run_uid = runs.uid and state = 'ready') as paths,
      (select json_group_array(id) from results where run_id = runs.id) as owners
    from run_marks cross join runs on runs.id = run_id where field = 'case' and value = ${name}`);
  return rows
    .filter(({ owners }) => (JSON.parse(owners) as number[]).every((id) => own.has(id)))
    .map(({ id, stated, paths }) => ({
      id,
      labels: JSON.parse(stated) as Labels,
      paths: JSON.parse(paths) as string[],
    }));
}
