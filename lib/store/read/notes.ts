import { eq, sql } from 'drizzle-orm';
import type { Note, SavedFilter } from '../../model/notes';
import { type Db, oncePerDb } from '../db';
import { notes, savedFilters } from '../schema';

const byRun = oncePerDb((db) =>
  db
    .select()
    .from(notes)
    .where(eq(notes.runUid, sql.placeholder('uid')))
    .orderBy(notes.step, notes.author)
    .prepare(),
);

export const loadRunNotes = (db: Db, uid: string): Note[] =>
  byRun(db)
    .all({ uid })
    .map(({ step, text, tags, author }) => ({ step: step || null, text, tags, ...(author && { author }) }));

export const listSavedFilters = (db: Db): SavedFilter[] =>
  db.select().from(savedFilters).orderBy(sql`name collate nocase`).all();
