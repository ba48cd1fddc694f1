// A run is running for as long as a living process vouches that its file is still being written.
import { sql } from 'drizzle-orm';
import { type Db, write } from '../db';
import { settle } from './settle';
import { isAlive } from './sweep';

export function keepRunning(db: Db, uid: string, until: number): void {
  db.run(sql`update sources set running_until = ${until} where uid = ${uid} and running_until is not null`);
}

/** Gives their true endings to the runs of files that have gone quiet or lost their follower, and of the `ended` sources. */
export function endRunning(db: Db, ended: string[] = []): void {
  const lapsed = () =>
    db
      .all<{ id: number; uid: string; writer: number; until: number; runs: string }>(sql`
        select id, uid, writer, running_until as until, running_runs as runs from sources where running_until is not null`)
      .filter(({ uid, writer, until }) => ended.includes(uid) || until <= Date.now() || !isAlive(writer));
  if (lapsed().length === 0) return;
  write(db, () => {
    const runs = lapsed().flatMap(({ id, runs }): string[] => {
      db.run(sql`update sources set running_runs = '[]', running_until = null where id = ${id}`);
      return JSON.parse(runs);
    });
    settle(db, { runs, series: [] });
  });
}
