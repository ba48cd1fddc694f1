import { focusOf } from '../../assemble/describe';
import type { Diagnosis } from '../../model/failures';
import type { Db } from '../db';
import type { StoredRun } from '../parts';
import type { RunRow } from '../schema';

export function diagnosisOfRun(_db: Db, row: RunRow, run: StoredRun): Diagnosis | null {
  return row.reason === null ? null : { sentence: row.reason, step: focusOf(run)?.id ?? null, group: null };
}
