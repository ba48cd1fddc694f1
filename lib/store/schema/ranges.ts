import { integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';

/**
 * Triggers draw a new stamp for a range of 1,024 ids whenever one of its rows is changed or deleted, or a row that
 * belongs to one. It is random, because a counter would repeat after a rollback. See `range-stamps.ts` in the store.
 */
export const rangeStamps = sqliteTable(
  'range_stamps',
  {
    of: text('of').$type<'runs' | 'results'>().notNull(),
    range: integer('range').notNull(),
    stamp: integer('stamp').notNull(),
  },
  (t) => [primaryKey({ columns: [t.of, t.range] })],
);
