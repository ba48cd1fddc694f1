// Conditions on the rows that belong to a run. Each has two forms: one for many runs, and one for a few.
import { SQL, sql } from 'drizzle-orm';
import { render } from './render';

/**
 * Whenever a run's rows in these change, so does the stamp of its range. So do those of its results, except for
 * `failures`, which `throughRun` therefore must not be asked about.
 */
type RunTable = 'run_tools' | 'run_marks' | 'run_usage' | 'failures';

/** `tool_totals` only lists the names that are in `run_tools`. */
const READS_ANOTHER_TABLE = /\bjoin\b|\bfrom\s+(?!json_each\(|tool_totals\b)/i;

const links = new WeakMap<SQL, { rows: SQL; where: SQL }>();

function link(whole: SQL, rows: SQL, where: SQL): SQL {
  links.set(whole, { rows, where });
  return whole;
}

/** For `runs`: it has a row in a table that meets a condition. */
export function hasRow(table: RunTable, where: SQL): SQL {
  const name = sql.raw(table);
  const rows = table === 'run_marks' ? sql`run_marks indexed by run_marks_run` : name;
  return link(sql`runs.id in (select run_id from ${name} where ${where})`, sql`${rows} where run_id = runs.id`, where);
}

/** For `results`: its run meets a condition. */
export const throughRun = (where: SQL): SQL =>
  link(sql`results.run_id in (select id from runs where ${where})`, sql`runs where runs.id = results.run_id`, where);

function replaceLinks(query: SQL, build: (rows: SQL, where: SQL) => SQL): SQL {
  const linked = links.get(query);
  if (linked) return build(linked.rows, replaceLinks(linked.where, build));
  return new SQL(query.queryChunks.map((chunk) => (chunk instanceof SQL ? replaceLinks(chunk, build) : chunk)));
}

/** The same condition, tested row by row. As it is given, SQLite first lists every run that meets it. */
export const testEachRow = (query: SQL): SQL =>
  replaceLinks(query, (rows, where) => sql`exists (select 1 from ${rows} and (${where}))`);

export const readsAnotherTable = (query: SQL): boolean => READS_ANOTHER_TABLE.test(render(query, []));

/** Whether it reads a table whose changes leave the stamps as they were. */
export const readsUnstamped = (query: SQL): boolean => readsAnotherTable(replaceLinks(query, (_, where) => where));
