// Notes, tags, a person's verdicts and saved filters. Empty content removes the row.
import { and, eq } from 'drizzle-orm';
import type { OwnVerdict, SavedFilter } from '../../model/notes';
import type { Db } from '../db';
import { notes, ownVerdicts, savedFilters } from '../schema';

export function replaceNote(db: Db, note: typeof notes.$inferSelect): void {
  const key = and(eq(notes.runUid, note.runUid), eq(notes.step, note.step), eq(notes.author, note.author));
  db.delete(notes).where(key).run();
  if (note.text || note.tags.length) db.insert(notes).values(note).run();
}

export function replaceOwnVerdict(db: Db, sourceUid: string, row: number, own: OwnVerdict | undefined): void {
  const key = and(eq(ownVerdicts.sourceUid, sourceUid), eq(ownVerdicts.row, row));
  db.delete(ownVerdicts).where(key).run();
  if (own)
    db.insert(ownVerdicts)
      .values({ sourceUid, row, ...own })
      .run();
}

export function replaceSavedFilter(db: Db, saved: SavedFilter): void {
  db.delete(savedFilters).where(eq(savedFilters.name, saved.name)).run();
  if (saved.filter) db.insert(savedFilters).values(saved).run();
}
