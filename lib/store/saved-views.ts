import { eq, sql } from 'drizzle-orm';
import type { SavedView } from '../model/explore';
import { type Db, write } from './db';
import { savedViews } from './schema';

export const listSavedViews = (db: Db): SavedView[] =>
  db.select().from(savedViews).orderBy(sql`name collate nocase`).all();

export function replaceSavedView(db: Db, view: SavedView): void {
  write(db, () => db.insert(savedViews).values(view).onConflictDoUpdate({ target: savedViews.name, set: view }).run());
}

/** A name that is taken keeps its view. Runs in the caller's transaction. */
export function importSavedViews(db: Db, views: SavedView[]): void {
  for (const view of views) db.insert(savedViews).values(view).onConflictDoNothing().run();
}

export function removeSavedView(db: Db, name: string): void {
  write(db, () => db.delete(savedViews).where(eq(savedViews.name, name)).run());
}
