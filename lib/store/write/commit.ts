// Makes sources visible. Each replaces its earlier version atomically.
import { sql } from 'drizzle-orm';
import { type Batch, getRunUid } from '../../derive/packing/batch';
import type { SavedView } from '../../model/explore';
import { EXPORT_FORMAT } from '../../model/origin';
import { distinct } from '../../util/collections';
import { importNotes } from '../copies';
import { type Db, execute, write, writeInMemory } from '../db';
import { importReviews } from '../reviews';
import { importSavedViews } from '../saved-views';
import { parts, type SourceRow, sources } from '../schema';
import { hasRows, jsonList, returning, selectAll } from '../select';
import { succeedRuns } from './move-notes';
import { findDeletedRuns, omitRuns, restoreRuns } from './omit';
import { addBatch, addSource, loadPendingSource, loadSourceRow, type SourceDraft, type WrittenSource } from './pending';
import { findTouched, rebuildAddedRows, rebuildDerivedRows } from './rebuild';
import { copyStaged, dropStaged, type Staged, stageResults } from './staged-results';
import { markStale, sweep } from './sweep';

export type ReadFindings = Pick<SourceRow, 'format' | 'warnings' | 'unknownRecords' | 'mapping' | 'summaries'> & {
  savedViews?: SavedView[];
};

export interface CommitOptions {
  /** An import by hand brings back the runs that were deleted. */
  restores: boolean;
  /** It was read from the stored bytes, so it must not undo a deletion made in the meantime. */
  isReread?: boolean;
  /** Set while the file is being written: its latest runs count as running until then. */
  runningUntil?: number;
}

/** The last batch of a source. `source` is the id of a pending source, or a draft if this batch is all of it. */
export interface Commit extends CommitOptions {
  source: number | SourceDraft;
  batch: Batch;
  findings: ReadFindings;
}

/** Runs in one file count as concurrent if their last steps are this close. */
const CONCURRENT_RUNS_MS = 60_000;

/** Commits all in one transaction, since for a small file the transaction costs more than its rows. */
export function commitSources(db: Db, commits: Commit[]): void {
  const only = commits.length === 1 ? commits[0]?.source : undefined;
  try {
    if (showSources(db, commits, typeof only === 'number' ? stageResults(db, only) : null)) sweep(db);
  } finally {
    if (typeof only === 'number') dropStaged(db);
  }
}

/** Returns true if any version was replaced. */
function showSources(db: Db, commits: Commit[], staged: Staged | null): boolean {
  return (commits.length > 1 ? writeInMemory : write)(db, () => {
    const shown = commits.map((commit) => commitSource(db, commit));
    const ids = shown.flatMap(({ id, replaced }) => [id, ...replaced]);
    if (shown.some(({ replaced }) => replaced.length > 0)) {
      rebuildDerivedRows(db, findTouched(db, ids));
      return true;
    }
    if (staged) copyStaged(db, staged);
    rebuildAddedRows(db, findTouched(db, ids, sql`+result_id is null`));
    return false;
  });
}

function commitSource(
  db: Db,
  { source: given, batch, findings, ...showing }: Commit,
): { id: number; replaced: number[] } {
  const source = typeof given === 'number' ? loadPendingSource(db, given) : addSource(db, given);
  const { id } = source;
  addBatch(db, source, batch);
  const versions = sql`from sources where uid = ${source.uid} and +state = 'ready'`;
  const earlier = selectAll(
    db,
    { id: sources.id, size: sources.size, omitted: sources.omitted, format: sources.format },
    versions,
  );
  const { runs, rows } = source.omitted;
  // Another process may have stored more of the same file meanwhile.
  const isOvertaken =
    earlier.some(({ size }) => size > source.size) ||
    (showing.isReread &&
      !earlier.some(({ omitted }) => omitted.runs.length + omitted.rows.length <= runs.length + rows.length));
  const replaced = isOvertaken ? [id] : earlier.map((one) => one.id);
  markReady(db, id, findings);
  if (showing.runningUntil !== undefined) markRunning(db, id, findLatestRuns(source, batch), showing.runningUntil);
  else if (earlier[0]) inheritRunning(db, id, earlier[0].id);
  markStale(db, replaced);
  for (const one of isOvertaken ? [] : earlier) if (one.format !== findings.format) succeedRuns(db, one.id, id);
  if (showing.restores) restoreRuns(db, id);
  else if (!isOvertaken) {
    const deleted = distinct([...runs, ...findDeletedRuns(db, id)]);
    if ((deleted.length || rows.length) && omitRuns(db, id, deleted)) replaced.push(id);
  }
  // Only once, so that a note which the user then changes or removes stays so.
  const isNew = !showing.isReread && earlier.every(({ size }) => size < source.size);
  if (isNew && findings.format === EXPORT_FORMAT) {
    importNotes(db, id);
    importSavedViews(db, findings.savedViews ?? []);
    importReviews(db, id);
  }
  return { id, replaced };
}

function markReady(db: Db, id: number, { format, warnings, unknownRecords, mapping, summaries }: ReadFindings): void {
  const json = JSON.stringify;
  execute(
    db,
    sql`update sources set state = 'ready', format = ${format}, warnings = ${json(warnings)}, summaries = ${json(summaries)},
      unknown_records = ${json(unknownRecords)}, mapping = ${mapping && json(mapping)} where id = ${id}`,
  );
}

/** An earlier run of the same file that never ended has crashed, and is not running. */
function findLatestRuns({ uid }: WrittenSource, { parts }: Batch): string[] {
  const latest = parts.reduce((time, { endedAt }) => Math.max(time, endedAt ?? 0), 0);
  return parts
    .filter((part) => part === parts.at(-1) || (part.endedAt !== null && part.endedAt > latest - CONCURRENT_RUNS_MS))
    .map((part) => getRunUid(part, uid));
}

function markRunning(db: Db, id: number, runs: string[], until: number): void {
  execute(
    db,
    sql`update sources set running_runs = ${JSON.stringify(runs)}, running_until = ${until}, writer = ${process.pid}
    where id = ${id}`,
  );
}

function inheritRunning(db: Db, id: number, from: number): void {
  execute(
    db,
    sql`update sources set (running_runs, running_until, writer) =
      (select running_runs, running_until, writer from sources where id = ${from})
    where id = ${id}`,
  );
}

/** What was appended to a ready source. Its fragments replace those with the same ordinals. */
export interface Growth extends Pick<SourceRow, 'uid' | 'hash' | 'size' | 'head'> {
  /** The version that this extends, and its hash before the append. */
  from: Pick<SourceRow, 'id' | 'hash'>;
  batch: Batch;
  findings: ReadFindings;
  runningUntil: number;
}

/** Returns false and changes nothing if the source was changed meanwhile, such as by a deletion or new labels. */
export function growSource(db: Db, { uid, from, hash, size, head, batch, findings, runningUntil }: Growth): boolean {
  return write(db, () => {
    const source = loadSourceRow(db, from.id);
    if (source?.state !== 'ready' || source.hash !== from.hash || source.copy !== 'whole') return false;
    const { id, contentId } = source;
    const runs = batch.parts.map((part) => getRunUid(part, uid));
    const isShared = hasRows(db, sql`from sources where content_id = ${contentId} and id <> ${id}`);
    if (isShared || hasRows(db, sql`from deleted_runs where uid in ${jsonList(runs)}`)) return false;
    const replaced = sql`source_id = ${id} and ordinal in ${jsonList(batch.parts.map(({ ordinal }) => ordinal))}`;
    const before = returning(db, sql`delete from parts where ${replaced}`, { uid: parts.runUid });
    addBatch(db, source, batch);
    execute(db, sql`update sources set hash = ${hash}, size = ${size}, head = ${head}, stamp = null where id = ${id}`);
    markReady(db, id, findings);
    markRunning(db, id, distinct([...source.runningRuns, ...runs]), runningUntil);
    const series = batch.grades.length ? findTouched(db, [id]).series : [];
    rebuildDerivedRows(db, { runs: [...before.map((part) => part.uid), ...runs], series });
    return true;
  });
}

/** Notes another path of a stored source, so that results which name that path find its runs. */
export function addAlias(db: Db, id: number, path: string): void {
  write(db, () => {
    execute(db, sql`update sources set aliases = json_insert(aliases, '$[#]', ${path}) where id = ${id}`);
    rebuildDerivedRows(db, { ...findTouched(db, [id]), series: [] });
  });
}

export function restamp(db: Db, id: number, stamp: string): void {
  execute(db, sql`update sources set stamp = ${stamp} where id = ${id}`);
}
