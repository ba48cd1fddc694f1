// Each failure's cause. The choice depends on how common a signature is in the suite's passing runs, so every run
// updates the signature counts, and only failures with a signature whose `standing` changed are diagnosed again.
import { getTableColumns, type SQL, sql } from 'drizzle-orm';
import {
  buildCauseRow,
  buildResultFailure,
  EVERY_RUN,
  rateCounts,
  type SignatureRating,
  toOddsLevel,
} from '../../derive/rows/failures';
import type { RunRows } from '../../derive/run';
import { groupBy } from '../../util/collections';
import { loadAttempt } from '../attempts';
import { createInserter, type Db, execute } from '../db';
import { loadEvidence } from '../evidence';
import { failures, results, runSigns, signCounts, suspectPasses } from '../schema';
import { jsonList, returning, selectAll, selectValues } from '../select';
import { applyReviews, UNREVIEWED } from './apply-reviews';

const saveFailure = createInserter(failures, { replace: true });
const insertSignature = createInserter(runSigns);
const insertSuspectPass = createInserter(suspectPasses);

const ofSignature = (suite: string, sign: string) => sql`suite = ${suite} and sign = ${sign}`;
const loadCounts = (db: Db, rest: SQL) => selectAll(db, getTableColumns(signCounts), sql`from sign_counts ${rest}`);

export const loadRating = (db: Db, suite: string, sign: string): SignatureRating =>
  selectValues(db, signCounts.standing, sql`from sign_counts where ${ofSignature(suite, sign)}`)[0] ?? 'unproven';

const saveReason = (db: Db, runId: number, reason: string | null) =>
  execute(db, sql`update runs set reason = ${reason} where id = ${runId} and reason is not ${reason}`);

export function writeFailureRows(db: Db, runId: number, { signs, failure, tampering }: RunRows['failures']): void {
  for (const sign of signs) insertSignature(db, { ...sign, runId });
  if (failure) saveFailure(db, { ...failure, ...UNREVIEWED, runId, resultId: null });
  saveReason(db, runId, failure?.sentence ?? null);
  if (tampering) insertSuspectPass(db, { ...tampering, runId });
}

/** Diagnoses those of the changed or removed results that have no run, then rates the signatures whose counts changed. */
export function rebuildFailures(db: Db, resultIds: number[]): void {
  if (resultIds.length) rebuildResultFailures(db, jsonList(resultIds));
  const stale = loadCounts(db, sql`indexed by sign_counts_stale where is_stale = 1`);
  for (const [suite, own] of groupBy(stale, (row) => row.suite)) rebuildRatings(db, suite, own);
  applyReviews(db);
}

function rebuildResultFailures(db: Db, ids: SQL): void {
  const removed = returning(db, sql`delete from failures where result_id in ${ids}`, { tally: failures.tally });
  for (const { tally } of removed) if (tally) countResult(db, tally, -1);
  const failed = sql`from results where id in ${ids} and +run_id is null and status = 'failed'`;
  for (const { id, suite } of selectAll(db, { id: results.id, suite: results.suite }, failed)) {
    const attempt = loadAttempt(db, id);
    const failure = attempt && buildResultFailure(attempt, loadEvidence(db, attempt), suite, loadRating.bind(null, db));
    if (failure?.tally) countResult(db, failure.tally, 1);
    if (failure) saveFailure(db, { ...failure, ...UNREVIEWED, runId: null, resultId: id });
  }
}

/** Triggers count the signatures of runs. A result with no run has no `run_signs`, so it is counted here. */
function countResult(db: Db, { suite, sign }: { suite: string; sign: string }, change: number): void {
  execute(
    db,
    sql`insert into sign_counts (suite, sign, failed, is_stale) values (${suite}, ${sign}, ${change}, 1)
    on conflict do update set failed = failed + excluded.failed, is_stale = 1`,
  );
}

function rebuildRatings(db: Db, suite: string, stale: (typeof signCounts.$inferSelect)[]): void {
  const update = (sign: string, change: SQL) =>
    execute(db, sql`update sign_counts set ${change} where ${ofSignature(suite, sign)}`);
  const [totals] = loadCounts(db, sql`where ${ofSignature(suite, EVERY_RUN)}`);
  const level = totals ? toOddsLevel(totals) : null;
  const isShifted = level !== totals?.level;
  if (isShifted) update(EVERY_RUN, sql`level = ${level}`);
  const rows = isShifted ? loadCounts(db, sql`where suite = ${suite}`) : stale;
  const moved = rows.filter((row) => row.sign !== EVERY_RUN && rateCounts(row, level) !== row.standing);
  for (const row of moved) update(row.sign, sql`standing = ${rateCounts(row, level)}`);
  for (const { sign, failed, passed, recovered } of stale) {
    if (failed + passed + recovered) update(sign, sql`is_stale = 0`);
    else execute(db, sql`delete from sign_counts where ${ofSignature(suite, sign)}`);
  }
  if (moved.length === 0) return;
  const signs = moved.map(({ sign }) => sign);
  const ofRuns = sql`suspects is not null and run_id in (
    select run_id from run_signs where status = 'failed' and suite = ${suite} and sign in ${jsonList(signs)})`;
  const ofResults = sql`tally in ${jsonList(signs.map((sign) => JSON.stringify({ suite, sign })))}`;
  for (const where of [ofRuns, ofResults])
    for (const failure of selectAll(db, getTableColumns(failures), sql`from failures where ${where}`)) {
      const cause = buildCauseRow(failure.suspects ?? [], suite, loadRating.bind(null, db));
      if (cause) saveFailure(db, { ...failure, ...cause, ...UNREVIEWED });
      if (cause && failure.runId !== null) saveReason(db, failure.runId, cause.sentence);
    }
}
