// A run's calls for replay. A run has many, so each statement takes them all at once where it can.
import { sql } from 'drizzle-orm';
import { type DistinctCall, listCallKeys } from '../../derive/rows/calls';
import type { RunRows } from '../../derive/run';
import type { Policy } from '../../model/policy';
import { compile, createInserter, type Db, execute } from '../db';
import { recordedPolicies, runCalls } from '../schema';
import { jsonList, returning, selectValues } from '../select';

const insertRunCalls = createInserter(runCalls);

const FIND =
  'select (select id from distinct_calls where hash = unhex(value)) from json_each(?) order by json_each.key';
const ADD = 'insert into distinct_calls (hash, runs, tool, uses, target) values (unhex(?), 1, @tool, @uses, @target)';
const OVERWRITE = 'update distinct_calls set tool = @tool, uses = @uses, target = @target where id = ?';

function countHolders(db: Db, keys: number[], change: 1 | -1): void {
  if (keys.length) execute(db, sql`update distinct_calls set runs = runs + ${change} where id in ${jsonList(keys)}`);
}

function releaseCalls(db: Db, keys: number[]): void {
  if (keys.length) execute(db, sql`delete from distinct_calls where id in ${jsonList(keys)} and runs = 1`);
  countHolders(db, keys, -1);
}

/** Removes the run's row, and gives the keys of its calls, which still count it. */
function takeRunCalls(db: Db, runId: number): Set<number> {
  const { calls, policyId } = runCalls;
  const [row] = returning(db, sql`delete from run_calls where run_id = ${runId}`, { calls, policyId });
  if (row?.policyId)
    execute(
      db,
      sql`delete from recorded_policies where id = ${row.policyId}
      and not exists (select 1 from run_calls where policy_id = ${row.policyId})`,
    );
  return row ? listCallKeys(row.calls) : new Set();
}

export const clearCallRows = (db: Db, runId: number): void => releaseCalls(db, [...takeRunCalls(db, runId)]);

/**
 * Replaces a run's calls, and touches only the distinct calls that it gains or loses. With `overwrites`, those that it
 * keeps or shares are described anew, since older rules may have described them.
 */
export function writeCallRows(db: Db, runId: number, rows: RunRows['calls'], { overwrites = false }): void {
  const { cwd, isClaude, policy, guestCalls, pack } = rows;
  const before = takeRunCalls(db, runId);
  const gained: number[] = [];
  const calls = pack((own: DistinctCall[]) => {
    const hashes = JSON.stringify(own.map(({ hash }) => hash));
    const ids = compile(db, FIND).pluck().all(hashes);
    return own.map(({ hash, describe }, index) => {
      const id = ids[index];
      if (typeof id !== 'number') return Number(compile(db, ADD).run(hash, describe()).lastInsertRowid);
      if (!before.delete(id)) gained.push(id);
      if (overwrites) compile(db, OVERWRITE).run(id, describe());
      return id;
    });
  });
  countHolders(db, gained, 1);
  releaseCalls(db, [...before]);
  insertRunCalls(db, { runId, cwd, isClaude, calls, guestCalls, policyId: policy && saveRecordedPolicy(db, policy) });
}

function saveRecordedPolicy(db: Db, policy: Policy): number | null {
  const text = JSON.stringify(policy);
  execute(db, sql`insert or ignore into recorded_policies (permissions) values (${text})`);
  return selectValues(db, recordedPolicies.id, sql`from recorded_policies where permissions = ${text}`)[0] ?? null;
}
