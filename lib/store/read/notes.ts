import { eq, sql } from 'drizzle-orm';
import type { Note, SavedFilter } from '../../model/notes';
import { type Db, oncePerDb } from '../db';
import { notes, runs, savedFilters } from '../schema';
import { selectAll } from '../select';
import type { Selection } from '../selection';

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

/** The notes of a selection's runs, but for those that are only tags. */
export const listWrittenNotes = (db: Db, chosen: Selection) =>
  selectAll(
    db,
    { run: runs.uid, title: runs.title, step: notes.step, text: notes.text, tags: notes.tags, author: notes.author },
    sql`from notes cross join runs on runs.uid = run_uid where notes.text <> '' and ${chosen.runs}
    order by suite, title, run_uid, step, author`,
  );

export const listSavedFilters = (db: Db): SavedFilter[] =>
  db.select().from(savedFilters).orderBy(sql`name collate nocase`).all();
