import { blob, integer, text } from 'drizzle-orm/sqlite-core';

export const json = <T>(name: string) => text(name, { mode: 'json' }).$type<T>();
export const flag = (name: string) => integer(name, { mode: 'boolean' }).notNull().default(false);
export const count = (name: string) => integer(name).notNull().default(0);
export const bytes = (name: string) => blob(name, { mode: 'buffer' }).notNull();
export const tokens = () => ({
  input: integer('input'),
  output: integer('output'),
  cacheRead: integer('cache_read'),
  cacheWrite: integer('cache_write'),
});
/** In billionths of a dollar: integers add up to the same total in any order. */
export const money = () => ({ cost: integer('cost'), reportedCost: integer('reported_cost') });

export const ofRun = () => integer('run_id').notNull();
