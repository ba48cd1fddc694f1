// Notes that name a run or a step which an earlier reading had, and which is now part of another.
import { sql } from 'drizzle-orm';
import type { Note } from '../../model/notes';
import type { MergedRun } from '../../model/run';
import { distinct } from '../../util/collections';
import { type Db, execute } from '../db';
import { loadRunNotes } from '../read/notes';
import { parts as fragments } from '../schema';
import { hasRows, selectValues } from '../select';

/** It joins the note that its author already has there. A null step is the run as a whole. */
function moveNote(db: Db, from: string, moved: Note, runUid: string, step: string | null): void {
  const author = moved.author ?? '';
  const both = [
    ...loadRunNotes(db, runUid).filter((note) => note.step === step && note.author === moved.author),
    moved,
  ];
  const text = both.flatMap((note) => note.text || []).join('\n\n');
  const tags = JSON.stringify(distinct(both.flatMap((note) => note.tags)).sort());
  execute(db, sql`delete from notes where run_uid = ${from} and step = ${moved.step ?? ''} and author = ${author}`);
  execute(
    db,
    sql`insert or replace into notes (run_uid, step, author, text, tags)
    values (${runUid}, ${step ?? ''}, ${author}, ${text}, ${tags})`,
  );
}

/**
 * A source that is now read as another format has other runs and steps. Each lost run's links and notes go to the run in
 * its place, or to the first where their numbers differ.
 */
export function succeedRuns(db: Db, earlierSourceId: number, sourceId: number): void {
  const list = (id: number) =>
    selectValues(db, fragments.runUid, sql`from parts where source_id = ${id} group by run_uid order by min(ordinal)`);
  const [before, now] = [list(earlierSourceId), list(sourceId)];
  for (const [index, former] of before.entries()) {
    const successor = now[before.length === now.length ? index : 0];
    const isHeld = sql`from parts cross join sources on sources.id = source_id where run_uid = ${former} and state = 'ready'`;
    if (!successor || hasRows(db, isHeld)) continue;
    execute(db, sql`update former_runs set run_uid = ${successor} where run_uid = ${former}`);
    execute(db, sql`insert or replace into former_runs (uid, run_uid) values (${former}, ${successor})`);
    for (const note of loadRunNotes(db, former)) moveNote(db, former, note, successor, null);
  }
}

export function moveFormerNotes(db: Db, runUid: string, { parts, steps }: MergedRun): void {
  const move = (from: string, moved: Note, step: string | null) => moveNote(db, from, moved, runUid, step);
  for (const former of distinct(parts.flatMap(({ formerRunIds = [] }) => formerRunIds)))
    for (const note of former === runUid ? [] : loadRunNotes(db, former))
      move(former, note, steps.find(({ id }) => id === note.step)?.id ?? null);

  const calls = steps.filter((step) => step.kind === 'tool').filter(({ formerIds }) => formerIds);
  for (const note of calls.length ? loadRunNotes(db, runUid) : []) {
    const call = calls.find(({ formerIds }) => formerIds?.includes(note.step ?? ''));
    if (call) move(runUid, note, call.id);
  }
}
