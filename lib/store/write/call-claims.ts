// Which runs hold each model call. A resumed session repeats the calls of the one before, and they must count once.
import { sql } from 'drizzle-orm';
import { type Db, execute } from '../db';
import { callClaims } from '../schema';
import { jsonList, like, selectValues } from '../select';

/** Replaces a run's claims, and gives the other runs that share a call with it, or did. */
export function writeClaims(db: Db, runId: number, calls: string[]): number[] {
  const dropped = new Set(selectValues(db, callClaims.call, sql`from call_claims where run_id = ${runId}`));
  const added = calls.filter((call) => !dropped.delete(call));
  if (added.length)
    execute(db, sql`insert or ignore into call_claims (call, run_id) select value, ${runId} from ${jsonList(added)}`);
  const sharers = selectValues(
    db,
    like(callClaims.runId, sql`distinct other.run_id`),
    sql`from call_claims mine cross join call_claims other on other.call = mine.call and other.run_id <> mine.run_id
    where mine.run_id = ${runId}`,
  );
  if (dropped.size)
    execute(db, sql`delete from call_claims where run_id = ${runId} and call in ${jsonList([...dropped])}`);
  return sharers;
}
