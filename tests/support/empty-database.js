import Database from 'better-sqlite3';

// A server's threads know a change by these, so they must not go back to values that it has seen.
const KEPT = { settings: "name in ('versions', 'revision')", range_stamps: 'true' };

/** Leaves a running server's database with no more rows than a new one has. */
export function emptyDatabase(path) {
  const db = new Database(path, { timeout: 60_000, fileMustExist: true });
  const tables = db.pragma('main.table_list').filter(({ name }) => !name.startsWith('sqlite_'));
  db.pragma('foreign_keys = OFF');
  db.transaction(() => {
    for (const { name, type } of tables)
      if (type === 'virtual') db.exec(`insert into "${name}" ("${name}") values ('delete-all')`);
    // Twice, since a trigger may write to a table that has just been emptied.
    for (const { name, type } of [...tables, ...tables])
      if (type === 'table') db.exec(`delete from "${name}" where not (${KEPT[name] ?? 'false'})`);
  }).immediate();
  db.close();
}
