import { type SQL, sql } from 'drizzle-orm';
import type { Removal } from '../../model/source';
import { distinct, groupBy } from '../../util/collections';
import { UserError } from '../../util/errors';
import { withCopies } from '../copies';
import { type Db, execute, write } from '../db';
import { forgetRemovedMembers } from '../group-members';
import { forgetReviewsOfRemoved } from '../reviews';
import { parts as fragments, grades as gradeRows, sources } from '../schema';
import { countRows, selectAll, selectValues } from '../select';
import { buildSelection, type Scope } from '../selection';
import { saveSetting } from '../settings';
import { applyReviewsAfresh } from './apply-reviews';
import { forgetNotesOfRemoved } from './forget-notes';
import { omitRuns, tombstoneSource } from './omit';
import { findTouched, rebuildDerivedRows } from './rebuild';
import { sweep } from './sweep';

export type Removable = Scope | { source: string } | { sample: true };

class DryRun extends Error {}

/** Removes runs and results and says how many. A dry run does the same work and rolls it back. */
export function remove(db: Db, what: Removable, { dryRun = false } = {}): Removal {
  const totals = () => ({ runs: countRows(db, sql`from runs`), results: countRows(db, sql`from results`) });
  let removal: Removal = { runs: 0, results: 0 };
  try {
    write(db, () => {
      const before = totals();
      if ('source' in what)
        removeSources(db, sql`uid = ${what.source}`, `There is no source with the id "${what.source}".`);
      else if ('sample' in what) removeSources(db, sql`sample`);
      else removeMatches(db, what);
      const after = totals();
      removal = { runs: before.runs - after.runs, results: before.results - after.results };
      if (dryRun) throw new DryRun();
      saveSetting(db, 'purging', process.pid);
      forgetNotesOfRemoved(db);
      forgetRemovedMembers(db);
      forgetReviewsOfRemoved(db);
      applyReviewsAfresh(db);
      execute(
        db,
        sql`
        delete from models where not exists (select 1 from runs where model = name)
          and not exists (select 1 from run_usage where model = name) and name not in (select model from results)`,
      );
      execute(db, sql`delete from toolsets where id not in (select toolset_id from runs where toolset_id is not null)`);
    });
  } catch (error) {
    if (!(error instanceof DryRun)) throw error;
  }
  if (!dryRun) sweep(db);
  return removal;
}

function removeSources(db: Db, where: SQL, ifNone?: string): void {
  const ids = selectValues(db, sources.id, sql`from sources where state = 'ready' and ${where}`);
  if (ifNone && ids.length === 0) throw new UserError(ifNone);
  for (const id of ids) tombstoneSource(db, id);
  const touched = findTouched(db, ids);
  rebuildDerivedRows(db, touched);
  recordDeletedRuns(db, touched.runs);
}

/** Skips runs that another source still holds. */
function recordDeletedRuns(db: Db, runs: string[]): void {
  execute(
    db,
    sql`
    insert or ignore into deleted_runs select value from json_each(${JSON.stringify(runs)})
    where value not in (select uid from runs)`,
  );
}

function removeMatches(db: Db, scope: Scope): void {
  const chosen = buildSelection(db, scope);
  if (chosen.isEverything)
    throw new UserError('An empty filter would delete everything. To do that, delete the database file.');
  const parts = selectAll(
    db,
    { sourceId: fragments.sourceId, uid: fragments.runUid },
    sql`
    from parts
    where run_uid in (select uid from runs where ${chosen.runs}) and source_id in (select id from sources where state = 'ready')`,
  );
  const matching = sql`
    select id from grades
    where result_id in (select id from results where ${chosen.results} or run_id in (select id from runs where ${chosen.runs}))`;
  const grades = selectAll(
    db,
    { id: gradeRows.id, sourceId: gradeRows.sourceId, row: gradeRows.row, series: gradeRows.series },
    sql`
    from grades
    where id in (${withCopies(matching)}) and source_id in (select id from sources where state = 'ready')`,
  );
  for (const { id } of grades) {
    execute(
      db,
      sql`update grades set is_deleted = 1, result_id = null, reason = null, error = null, answer = null, expected = null, details = null, metadata = null where id = ${id}`,
    );
    execute(db, sql`delete from grade_evidence where grade_id = ${id}`);
    execute(db, sql`delete from grade_index where rowid = ${id}`);
  }

  const [partsOf, gradesOf] = [groupBy(parts, ({ sourceId }) => sourceId), groupBy(grades, ({ sourceId }) => sourceId)];
  const emptied = distinct([...partsOf.keys(), ...gradesOf.keys()]).filter((id) =>
    omitRuns(
      db,
      id,
      distinct((partsOf.get(id) ?? []).map(({ uid }) => uid)),
      (gradesOf.get(id) ?? []).map(({ row }) => row),
    ),
  );
  const runs = distinct(parts.map(({ uid }) => uid));
  rebuildDerivedRows(db, { runs, series: [...grades.map(({ series }) => series), ...findTouched(db, emptied).series] });
  recordDeletedRuns(db, runs);
}
