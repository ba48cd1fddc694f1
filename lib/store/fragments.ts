// Loads a run from its fragments, both for deriving its rows and for showing it.
import { sql } from 'drizzle-orm';
import { assembleRun, type StoredFragment, type StoredRun } from '../derive/stored-run';
import type { RunFragment } from '../model/run';
import { unpack } from '../util/compress';
import { getOriginFields, isActiveCopy } from './copies';
import type { Db } from './db';
import { callClaims, parts, sources } from './schema';
import { like, selectAll, selectValues } from './select';

export type { StoredFragment, StoredRun };

const { id, uid, contentId, name, path, aliases, options, fallbacks, importedAt, runningRuns, config } = sources;
const FRAGMENT = {
  ...{ ordinal: parts.ordinal, outline: parts.outline },
  ...{ id, uid, contentId, name, path, aliases, options, fallbacks, importedAt, runningRuns, config },
};
const IS_ACTIVE = isActiveCopy('parts');

/** A run's fragments as stored, before merging. */
export const loadFragments = (db: Db, runUid: string): StoredFragment[] =>
  selectAll(
    db,
    FRAGMENT,
    sql`from parts cross join sources on sources.id = parts.source_id
    where parts.run_uid = ${runUid} and sources.state = 'ready' and ${IS_ACTIVE}
    order by coalesce(origin ->> 'hash', hash), coalesce(origin ->> 'place', ordinal)`,
  ).map(({ outline, ordinal, ...source }) => {
    const part = unpack<RunFragment>(outline);
    const { origin } = part;
    if (origin)
      Object.assign(source, getOriginFields(origin, source.options), {
        aliases: origin.aliases,
        fallbacks: origin.fallbacks,
      });
    return Object.assign(part, { ordinal, source });
  });

export const loadRun = (db: Db, runUid: string): StoredRun | null => assembleRun(runUid, loadFragments(db, runUid));

/** The run's model calls that an earlier run holds too. */
export function findRepeatedCalls(db: Db, runId: number): Set<string> {
  const order = (run: string) =>
    sql.raw(`(coalesce(${run}.started_at, 9e15), coalesce(${run}.ended_at, 9e15), ${run}.uid)`);
  const calls = selectValues(
    db,
    like(callClaims.call, sql`mine.call`),
    sql`from call_claims mine
    cross join call_claims other on other.call = mine.call and other.run_id <> mine.run_id
    cross join runs theirs on theirs.id = other.run_id
    cross join runs own on own.id = mine.run_id
    where mine.run_id = ${runId} and ${order('theirs')} < ${order('own')}`,
  );
  return new Set(calls);
}
