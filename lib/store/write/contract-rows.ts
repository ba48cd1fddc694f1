import type { Violation } from '../../model/contracts';
import type { Db } from '../db';
import type { SettledRun } from './settled-run';

export function clearContractRows(_db: Db, _runId: number): void {}

export function writeContractRows(_db: Db, _settled: SettledRun): Violation[] {
  return [];
}
