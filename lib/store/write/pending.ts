// Writing a source that no query can see yet, in short transactions.
import { eq, sql } from 'drizzle-orm';
import { guessModel } from '../../assemble/attempts';
import { trajectoryPath } from '../../assemble/linking';
import { digest } from '../../digest';
import { searchableText } from '../../filter/search';
import { overlayLabels } from '../../model/labels';
import type { Grade } from '../../model/result';
import type { RunPart } from '../../model/run';
import type { Body } from '../../model/step';
import { compress, pack } from '../codec';
import { type Db, inserter, once, write } from '../db';
import { bodyBlocks, grades, parts, type SourceRow, sourceBlocks, sources } from '../schema';

/** What a source is, apart from what reading it finds. */
export type SourceDraft = Pick<
  SourceRow,
  | 'uid'
  | 'name'
  | 'path'
  | 'aliases'
  | 'format'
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

export type StoredBody = [step: string, body: Body];

export interface PendingBatch {
  bytes: { start: number; data: Buffer }[];
  bodies: { part: number; first: number; entries: StoredBody[] }[];
  parts: { ordinal: number; part: RunPart }[];
  grades: { row: number; grade: Grade }[];
}

/** Stands between bodies in the index, so that no phrase runs from one into the next. */
const BETWEEN_BODIES = '\n\ue000\n';

const insertSource = inserter(sources);
const insertBytes = inserter(sourceBlocks);
const insertBodies = inserter(bodyBlocks);
const insertPart = inserter(parts);
const insertGrade = inserter(grades);
const addToIndex = (db: Db, index: 'body_index' | 'grade_index', id: number, text: string) =>
  db.$client.prepare(`insert into ${index} (rowid, text) values (?, ?)`).run(id, text);

export function beginSource(db: Db, draft: SourceDraft): number {
  return write(db, () => {
    const unread = { warnings: [], unknownRecords: {}, mapping: null, summaries: [] };
    const row = { ...draft, ...unread, contentId: draft.contentId ?? 0, writer: process.pid, touchedAt: Date.now() };
    const id = insertSource(db, { ...row, id: null, state: 'pending' });
    if (draft.contentId === null) db.run(sql`update sources set content_id = id where id = ${id}`);
    return id;
  });
}

export function writePending(db: Db, sourceId: number, batch: PendingBatch): void {
  // Compressed before the write lock is taken.
  const bytes = batch.bytes.map(({ start, data }) => ({ start, data: compress(data) }));
  const bodies = batch.bodies.map(({ entries, ...place }) => ({
    row: { ...place, sourceId, data: pack(entries) },
    text: entries.map(([, body]) => searchableText(body)).join(BETWEEN_BODIES),
  }));
  write(db, () => {
    const source = pendingSource(db, sourceId);
    db.run(sql`update sources set touched_at = ${Date.now()} where id = ${sourceId}`);
    for (const block of bytes) insertBytes(db, { ...block, contentId: source.contentId });
    for (const { row, text } of bodies) addToIndex(db, 'body_index', insertBodies(db, row), text);
    for (const { ordinal, part } of batch.parts) {
      insertPart(db, { sourceId, ordinal, runUid: runUidOf(part, source.uid, ordinal), outline: pack(part) });
    }
    const omitted = new Set(source.omitted.rows);
    for (const { row, grade } of batch.grades)
      addGrade(
        db,
        source,
        row,
        omitted.has(row) ? { ...grade, reason: null, error: null, output: null } : grade,
        omitted.has(row),
      );
  });
}

const sourceById = once((db) =>
  db
    .select()
    .from(sources)
    .where(eq(sources.id, sql.placeholder('id')))
    .prepare(),
);

export function pendingSource(db: Db, id: number): SourceRow {
  const source = sourceById(db).get({ id });
  if (source?.state !== 'pending')
    throw new Error('another process took this import for a crashed one and swept it away');
  return source;
}

function runUidOf({ family, externalId, idIsUnique }: RunPart, sourceUid: string, ordinal: number): string {
  return digest(idIsUnique ? [family, externalId] : [family, sourceUid, ordinal]);
}

function addGrade(
  db: Db,
  source: SourceRow,
  row: number,
  { labels, tokens, output, metadata, details, ...grade }: Grade,
  isDeleted: boolean,
): void {
  const { options, fallbacks, path } = source;
  const stated = { case: labels.case, ...overlayLabels(labels, options.labels) };
  const resolved = {
    suite: stated.suite ?? fallbacks.suite,
    model: stated.model ?? guessModel(path, stated.case, fallbacks.nameRepeats),
    batch: stated.batch ?? fallbacks.batch,
  };
  const id = insertGrade(db, {
    ...grade,
    ...tokens,
    ...resolved,
    sourceId: source.id,
    row,
    series: digest([resolved.suite, stated.case, resolved.model, stated.variant ?? null, resolved.batch], 24),
    resultId: null,
    isDeleted,
    stated,
    trial: stated.trial ?? null,
    trajectory: grade.trajectory && trajectoryPath(grade.trajectory, path),
    answer: output,
    metadata: metadata ?? null,
    details: isDeleted ? null : (details ?? null),
  });
  if (!isDeleted)
    addToIndex(
      db,
      'grade_index',
      id,
      [stated.case, grade.reason, grade.error, output].filter(Boolean).join(BETWEEN_BODIES),
    );
}
