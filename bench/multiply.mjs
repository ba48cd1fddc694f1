// A large store, made by copying the rows of a small one: importing a million runs would take hours.
import Database from 'better-sqlite3';

const OF_RUNS = [
  'runs',
  'results',
  'grades',
  'sources',
  'failures',
  'run_marks',
  'run_signs',
  'run_calls',
  'run_tools',
  'run_usage',
  'run_costs',
  'refused_calls',
  'call_times',
  'call_claims',
  'contract_checks',
  'violations',
  'suspect_passes',
  'grade_evidence',
];
const OF_TEXT = ['parts', 'body_blocks'];
const TABLE_OF = { run_id: 'runs', result_id: 'results', grade_id: 'grades', source_id: 'sources' };
const NAMES = ['uid', 'run_uid', 'external_id', 'session_id', 'series', 'call', 'case', 'title'];
const TIMES = ['started_at', 'ended_at', 'sort_at'];
const TOTALS = {
  distinct_calls: ['runs'],
  sign_counts: ['failed', 'passed', 'recovered'],
  tool_totals: ['ran', 'errored', 'denied', 'unanswered', 'members'],
};

/**
 * Each copy has ids and cases of its own, and starts a quarter of an hour after the last. Without `withText`, only the
 * original runs can be opened or found by their text. The next command to open the store indexes the copied text.
 */
export function multiply(database, times, { withText }) {
  const db = new Database(database);
  for (const pragma of ['journal_mode = OFF', 'synchronous = OFF', 'foreign_keys = OFF', 'cache_size = -1000000'])
    db.pragma(pragma);
  const tables = [...OF_RUNS, ...(withText ? OF_TEXT : [])];
  for (const table of tables) db.exec(`create temp table "base_${table}" as select * from "${table}"`);
  const stride = (table) => db.prepare(`select max(id) from "base_${table}"`).pluck().get() ?? 0;
  function copied(table, name) {
    const column = `"${name}"`;
    if (name === 'id' || TABLE_OF[name]) return `${column} + :copy * ${stride(TABLE_OF[name] ?? table)}`;
    if (NAMES.includes(name) && table !== 'failures' && table !== 'run_signs') return `${column} || '-' || :copy`;
    if (TIMES.includes(name)) return `${column} + :copy * 900000`;
    if (name === 'quarter') return 'quarter + :copy';
    if (name === 'value') return "iif(field in ('session', 'case', 'path'), value || '-' || :copy, value)";
    return name === 'stamp' ? 'null' : column;
  }
  const inserts = tables.map((table) => {
    const names = db.pragma(`main.table_info("${table}")`).map(({ name }) => name);
    return db.prepare(`insert into "${table}" select ${names.map((name) => copied(table, name))} from "base_${table}"`);
  });
  // An index is built from sorted rows several times sooner than it grows, and totals can simply be multiplied.
  const aids = db.prepare("select * from sqlite_schema where type in ('index', 'trigger') and sql is not null").all();
  const ownAids = aids.filter(({ tbl_name }) => tables.includes(tbl_name));
  db.transaction(() => {
    for (const { type, name } of ownAids) db.exec(`drop ${type} "${name}"`);
    for (const insert of inserts) for (let copy = 1n; copy < times; copy++) insert.run({ copy });
    for (const { sql } of ownAids) db.exec(sql);
    for (const [table, names] of Object.entries(TOTALS))
      db.exec(`update ${table} set ${names.map((name) => `${name} = ${name} * ${times}`)}`);
  })();
  db.close();
}

/** Makes a running server read every run again, as it must when it has kept nothing. */
export function touchEveryRun(database) {
  const db = new Database(database);
  for (const table of ['runs', 'results'])
    db.exec(`replace into range_stamps select '${table}', id >> 10, random() >> 11 from ${table} group by 2`);
  db.close();
}
