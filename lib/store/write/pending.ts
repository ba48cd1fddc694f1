// Writing a source that no query can see yet, in short transactions.
import { eq, sql } from 'drizzle-orm';
import { type Batch, getRunUid } from '../../derive/packing/batch';
import { fileGrade } from '../../derive/packing/grades';
import type { Grade } from '../../model/result';
import { getOwnConfig } from '../configured';
import { compile, createInserter, type Db, execute, oncePerDb, write } from '../db';
import { saveEvidence } from '../evidence';
import { bodyBlocks, grades, parts, type SourceRow, sourceBlocks, sources } from '../schema';
import { selectValues } from '../select';

/** The fields of a source that are known before it is parsed. */
export type SourceDraft = Pick<
  SourceRow,
  | 'uid'
  | 'name'
  | 'path'
  | 'aliases'
  | 'stamp'
  | 'copy'
  | 'hash'
  | 'size'
  | 'head'
  | 'options'
  | 'fallbacks'
  | 'omitted'
  | 'sample'
  | 'importedAt'
> & {
  /** Set to share the bytes of a stored source. */
  contentId: number | null;
};

const insertSource = createInserter(sources);
const insertBytes = createInserter(sourceBlocks);
const insertBodies = createInserter(bodyBlocks);
const insertFragment = createInserter(parts);
const insertGrade = createInserter(grades);

/** A source's row, or as much of it as is known before it is read. */
export type WrittenSource = SourceDraft & { id: number; contentId: number };

/** For the caller's transaction. */
export function addSource(db: Db, draft: SourceDraft): WrittenSource {
  const unread = { format: '', warnings: [], unknownRecords: {}, mapping: null, summaries: [] };
  const writing = { writer: process.pid, touchedAt: Date.now(), runningRuns: [], runningUntil: null };
  // A new version stays with its project, whoever imports it.
  const [config = getOwnConfig(db)] = selectValues(
    db,
    sources.config,
    sql`from sources where uid = ${draft.uid} and +state = 'ready'`,
  );
  const id = insertSource(db, {
    ...draft,
    ...unread,
    ...writing,
    id: null,
    config,
    contentId: draft.contentId ?? 0,
    state: 'pending',
  });
  if (draft.contentId === null) execute(db, sql`update sources set content_id = id where id = ${id}`);
  return { ...draft, id, contentId: draft.contentId ?? id };
}

/** Runs in the caller's transaction. The text of steps is indexed later: see `indexText`. */
export function addBatch(db: Db, source: WrittenSource, batch: Batch): void {
  const sourceId = source.id;
  for (const block of batch.bytes) insertBytes(db, { contentId: source.contentId, ...block });
  for (const block of batch.bodies) insertBodies(db, { sourceId, ...block });
  for (const part of batch.parts)
    insertFragment(db, {
      sourceId,
      ordinal: part.ordinal,
      runUid: getRunUid(part, source.uid),
      outline: part.outline,
      origin: part.origin ?? null,
    });
  const omitted = new Set(source.omitted.rows);
  for (const { row, grade } of batch.grades) addGrade(db, source, row, grade, omitted.has(row));
}

export const beginSource = (db: Db, draft: SourceDraft): number => write(db, () => addSource(db, draft).id);

export function writePending(db: Db, sourceId: number, batch: Batch): void {
  write(db, () => {
    const source = loadPendingSource(db, sourceId);
    execute(db, sql`update sources set touched_at = ${Date.now()} where id = ${sourceId}`);
    addBatch(db, source, batch);
  });
}

const sourceById = oncePerDb((db) =>
  db
    .select()
    .from(sources)
    .where(eq(sources.id, sql.placeholder('id')))
    .prepare(),
);

export const loadSourceRow = (db: Db, id: number): SourceRow | undefined => sourceById(db).get({ id });

export function loadPendingSource(db: Db, id: number): SourceRow {
  const source = loadSourceRow(db, id);
  if (source?.state !== 'pending')
    throw new Error('another process took this import for a crashed one and swept it away');
  return source;
}

function addGrade(db: Db, source: WrittenSource, row: number, grade: Grade, isDeleted: boolean): void {
  const { fields, evidence, text } = fileGrade(grade, source, isDeleted);
  const id = insertGrade(db, Object.assign(fields, { sourceId: source.id, row, resultId: null }));
  if (isDeleted) return;
  saveEvidence(db, id, evidence);
  compile(db, 'insert into grade_index (rowid, text) values (?, ?)').run(id, text);
}
