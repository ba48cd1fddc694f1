import { sql } from 'drizzle-orm';
import { reasonOf } from '../../assemble/describe';
import type { Violation } from '../../model/contracts';
import type { Db } from '../db';
import type { SettledRun } from './settled-run';

export function clearFailureRows(_db: Db, _runId: number): void {}

export function writeFailureRows(db: Db, { row, run, grade }: SettledRun, _violations: Violation[]): void {
  if (row.status === 'failed') db.run(sql`update runs set reason = ${reasonOf(run, grade)} where id = ${row.id}`);
}

export function settleFailures(
  _db: Db,
  _changed: { runs: number[]; results: number[]; removedResults: number[] },
): void {}
