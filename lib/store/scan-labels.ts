// The labels that `spoor scan` got from a model.
import { sql } from 'drizzle-orm';
import type { KeptScanLabel, ScanLabel } from '../model/scans';
import { createInserter, type Db, execute, write } from './db';
import { bumpRevision } from './revision';
import { runs, scanLabels } from './schema';
import { type Condition, selectAll, selectOne, selectValues } from './select';

const { runUid, scan, question, label, reason, steps, model, requestDigest } = scanLabels;
const insertLabel = createInserter(scanLabels);

export const loadKeptScanLabels = (db: Db, uid: string): KeptScanLabel[] =>
  selectAll(
    db,
    { scan, question, label, reason, steps, model, requestDigest },
    sql`from scan_labels where run_uid = ${uid} order by scan`,
  );

export const loadScanLabels = (db: Db, uid: string): ScanLabel[] =>
  loadKeptScanLabels(db, uid).map(({ requestDigest: _, ...shown }) => shown);

export const listScanNames = (db: Db): string[] => selectValues(db, scan, sql`from scan_labels group by scan`);

export const findScanQuestion = (db: Db, name: string): string | undefined =>
  selectOne(db, { question }, sql`from scan_labels where scan = ${name} limit 1`)?.question;

/** The chosen runs that have ended, each with the digest of the request behind its label, if it has one. */
export const listScanTargets = (db: Db, name: string, ofRuns: Condition) =>
  selectAll(
    db,
    { id: runs.uid, requestDigest: sql<string | null>`${requestDigest}` },
    sql`from runs left join scan_labels on run_uid = runs.uid and scan = ${name}
      where runs.ending <> 'running' and runs.steps > 0 and ${ofRuns} order by runs.uid`,
  );

export function listLabelledRuns(db: Db, name: string, ofRuns: Condition) {
  const tags = sql<string>`(select json_group_array(value) from run_marks where run_id = runs.id and field = 'tag')`;
  const rest = sql`from scan_labels cross join runs on runs.uid = run_uid where scan = ${name} and ${ofRuns} order by run_uid`;
  return selectAll(db, { runId: runUid, label, model, question, tags }, rest).map((row) => ({
    ...row,
    tags: JSON.parse(row.tags) as string[],
  }));
}

/** A run that was deleted while the model read it gets no label. */
export function saveScanLabel(db: Db, row: typeof scanLabels.$inferSelect): void {
  write(db, () => {
    execute(db, sql`delete from scan_labels where run_uid = ${row.runUid} and scan = ${row.scan}`);
    if (selectOne(db, { id: runs.id }, sql`from runs where uid = ${row.runUid}`)) insertLabel(db, row);
    bumpRevision(db);
  });
}

export const deleteScan = (db: Db, name: string): number =>
  write(db, () => {
    bumpRevision(db);
    return execute(db, sql`delete from scan_labels where scan = ${name}`).changes;
  });
