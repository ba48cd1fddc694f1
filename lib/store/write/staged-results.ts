// A large table's results are worked out before the write lock is taken, into temporary tables, so that its commit only
// copies them. A series that has other grades, or may have a run, is left to `rebuildDerivedRows`.
import { getTableColumns, sql } from 'drizzle-orm';
import { groupAttempts } from '../../derive/assemble/attempts';
import { buildAttempt } from '../../derive/attempt';
import { buildResultRow } from '../../derive/result';
import { buildResultFailure, type SignatureRating } from '../../derive/rows/failures';
import { getOrAdd } from '../../util/collections';
import { loadConfigured } from '../configured';
import { compile, createInserter, type Db, execute, read } from '../db';
import { loadEvidence } from '../evidence';
import { getPricer } from '../prices';
import { bumpRevision } from '../revision';
import { failures, grades, results, type SourceRow } from '../schema';
import { hasRows, selectAll, selectValues } from '../select';
import { UNREVIEWED } from './apply-reviews';
import { loadRating } from './failure-rows';
import { AWAITED_FILE_NAME } from './links';
import { loadPendingSource } from './pending';
import { recordModel } from './run-rows';

const ROWS_PER_PAGE = 250;

const stageResult = createInserter(results, { into: 'staged_results' });
const stageFailure = createInserter(failures, { into: 'staged_failures' });

/** What the staged rows were worked out from, which another process may change before the commit. */
export interface Staged {
  source: SourceRow;
  lastGradeId: number;
  settings: string;
  ratings: Map<string, { suite: string; sign: string; rating: SignatureRating }>;
}

const describeSettings = (db: Db, { config }: SourceRow): string =>
  JSON.stringify([loadConfigured(db, 'prices', config), loadConfigured(db, 'graders', config)]);

export function dropStaged(db: Db): void {
  for (const name of ['results', 'failures', 'grades']) db.$client.exec(`drop table if exists temp.staged_${name}`);
}

/** Null if the source has runs or an earlier version, since its results then depend on more than its grades. */
export function stageResults(db: Db, sourceId: number): Staged | null {
  const source = loadPendingSource(db, sourceId);
  const isAlone =
    !hasRows(db, sql`from parts where source_id = ${sourceId}`) &&
    !hasRows(db, sql`from sources where uid = ${source.uid} and +state = 'ready'`);
  if (!isAlone || source.omitted.rows.length > 0) return null;
  db.$client.exec(`
    create temp table staged_results as select * from results limit 0;
    create temp table staged_failures as select * from failures limit 0;
    create temp table staged_grades (grade integer primary key, result integer)`);
  return read(db, () => {
    const [lastGradeId = 0] = selectValues(db, grades.id, sql`from grades order by id desc limit 1`);
    const staged: Staged = { source, lastGradeId, settings: describeSettings(db, source), ratings: new Map() };
    stageRows(db, staged);
    return staged;
  });
}

/** The grades of each series that only this source has, in file order. */
function* listOwnSeries(db: Db, { id, path, importedAt, options, config }: SourceRow) {
  const graders = loadConfigured(db, 'graders', config);
  const hasOthers = sql<number>`exists (select 1 from grades other where other.series = grades.series and other.id <> grades.id)`;
  const fields = { ...getTableColumns(grades), hasOthers };
  const seen = new Set<string>();
  for (let after = -1; ; ) {
    const rest = sql`from grades where source_id = ${id} and row > ${after} order by row limit ${ROWS_PER_PAGE}`;
    const page = selectAll(db, fields, rest);
    if (page.length === 0) return;
    for (const first of page) {
      after = first.row;
      if (seen.has(first.series)) continue;
      if (first.hasOthers) seen.add(first.series);
      const all = first.hasOthers
        ? selectAll(db, getTableColumns(grades), sql`from grades where series = ${first.series} order by row`)
        : [first];
      if (all.some(({ sourceId, origin }) => sourceId !== id || origin)) continue;
      const chosenGrader = (Object.hasOwn(graders, first.suite) && graders[first.suite]) || null;
      const about = { path, importedAt, options, config, sourceUid: '', chosenGrader, own: null };
      yield all.map((grade) => Object.assign(grade, about));
    }
  }
}

function stageRows(db: Db, { source, ratings }: Staged): void {
  const pricer = getPricer(db, source.config);
  const rate = (suite: string, sign: string) =>
    getOrAdd(ratings, JSON.stringify([suite, sign]), () => ({ suite, sign, rating: loadRating(db, suite, sign) }))
      .rating;
  const stageGrade = compile(db, 'insert into staged_grades values (?, ?)');
  let id = 0;
  for (const series of listOwnSeries(db, source))
    for (const [trial, own] of groupAttempts(series)) {
      const attempt = buildAttempt(own);
      if (!attempt) continue;
      const row = buildResultRow(attempt, pricer, { id: ++id, trial, runId: null });
      stageResult(db, row);
      for (const grade of attempt.grades) stageGrade.run(grade.id, id);
      const failure =
        row.status === 'failed' && buildResultFailure(attempt, loadEvidence(db, attempt), row.suite, rate);
      if (failure) stageFailure(db, Object.assign(failure, UNREVIEWED, { runId: null, resultId: id }));
    }
}

const isCurrent = (db: Db, { source, settings, ratings }: Staged): boolean =>
  describeSettings(db, source) === settings &&
  [...ratings.values()].every(({ suite, sign, rating }) => loadRating(db, suite, sign) === rating) &&
  !hasRows(db, sql`from own_verdicts where source_uid = ${source.uid}`);

/** Takes out the series that have gained a grade meanwhile, or for which `relink` could find a run. */
function dropDependent(db: Db, { lastGradeId }: Staged): void {
  const isMarked = (field: string, value: string) =>
    `exists (select 1 from run_marks where field = '${field}' and value = ${value})`;
  const mayHaveRun = [
    isMarked('session', 'session_id'),
    isMarked('case', '"case"'),
    isMarked('path', 'trajectory_name'),
    isMarked('lone', AWAITED_FILE_NAME),
  ].join(' or ');
  const series = sql`select series from grades where id > ${lastGradeId}
    union all select series from staged_results where exists (select 1 from runs) and (${sql.raw(mayHaveRun)})`;
  if (execute(db, sql`delete from staged_results where series in (${series})`).changes === 0) return;
  execute(db, sql`delete from staged_grades where result not in (select id from staged_results)`);
  execute(db, sql`delete from staged_failures where result_id not in (select id from staged_results)`);
}

/** Runs in the commit's transaction. The grades that still have no result afterwards need `rebuildDerivedRows`. */
export function copyStaged(db: Db, staged: Staged): void {
  if (!isCurrent(db, staged)) return;
  dropDependent(db, staged);
  const [last = 0] = selectValues(db, results.id, sql`from results order by id desc limit 1`);
  const copy = (table: typeof results | typeof failures, from: string, shifted: string) => {
    const names = Object.values(getTableColumns(table))
      .map(({ name }) => name)
      .filter((name) => name !== 'id' || shifted === 'id');
    const values = names.map((name) => (name === shifted ? `${name} + ${last}` : `"${name}"`));
    execute(db, sql`insert into ${table} ${names.map(sql.identifier)} select ${sql.raw(`${values} from ${from}`)}`);
  };
  bumpRevision(db);
  copy(results, 'staged_results', 'id');
  copy(failures, 'staged_failures', 'result_id');
  execute(
    db,
    sql`update grades set result_id = ${last} + (select result from staged_grades where grade = grades.id)
    where id in (select grade from staged_grades)`,
  );
  execute(
    db,
    sql`insert into sign_counts (suite, sign, failed, is_stale)
    select tally ->> 'suite', tally ->> 'sign', count(*), 1 from staged_failures where tally is not null group by tally
    on conflict do update set failed = failed + excluded.failed, is_stale = 1`,
  );
  const models = selectValues(db, sql<string>`model`, sql`from staged_results group by model order by min(id)`);
  for (const model of models) recordModel(db, model);
}
