import type { Violation } from '../../model/contracts';
import type { Db } from '../db';

export function violationsOfRun(_db: Db, _runId: number): Violation[] {
  return [];
}
