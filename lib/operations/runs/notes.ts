import { isDeepStrictEqual } from 'node:util';
import { parseFilter } from '../../filter/parse';
import type { ModelNote, Note, OwnVerdict, SavedFilter } from '../../model/notes';
import { loadAttempt } from '../../store/attempts';
import { type Db, write } from '../../store/db';
import { loadRun } from '../../store/fragments';
import { replaceModelNote } from '../../store/model-notes';
import { loadRunNotes } from '../../store/read/notes';
import { findResult } from '../../store/read/run-detail';
import { findRun } from '../../store/read/runs';
import { replaceNote, replaceOwnVerdict, replaceSavedFilter } from '../../store/write/notes';
import { rebuildDerivedRows } from '../../store/write/rebuild';
import { distinct } from '../../util/collections';
import { UserError } from '../../util/errors';

/** `seen` is what a form showed when it was opened. A change made since then is not overwritten unseen. */
type Change<Value, Seen> = Value & { id: string; author: string; seen?: Seen };

export function setNote(db: Db, change: Change<Note, Pick<Note, 'text' | 'tags'>>): void {
  const { id, step, text, author, seen, ...given } = change;
  const tags = distinct(given.tags.filter(Boolean)).sort();
  write(db, () => {
    const runUid = findRun(db, id)?.uid;
    if (!runUid) throw new UserError(`There is no run with the id "${id}".`);
    if (step && (text || tags.length) && !loadRun(db, runUid)?.steps.some((one) => one.id === step))
      throw new UserError(`The run has no step with the id "${step}".`);
    const stored = loadRunNotes(db, runUid).find((note) => note.step === step && (note.author ?? '') === author);
    const isStored = (one: typeof seen) => isDeepStrictEqual(one, { text: stored?.text, tags: stored?.tags });
    if (stored && seen && !isStored(seen) && !isStored({ text, tags }))
      throw new UserError('This note was changed while you were writing.');
    replaceNote(db, { runUid, step: step ?? '', author, text, tags });
    rebuildDerivedRows(db, { runs: [runUid], series: [] });
  });
}

/** `step` is a step's id or number. Gives the run's own id. */
export function setModelNote(db: Db, { id, ...note }: ModelNote & { id: string }): { id: string } {
  const labels = distinct(note.labels.filter(Boolean)).sort();
  return write(db, () => {
    const runUid = findRun(db, id)?.uid;
    if (!runUid) throw new UserError(`There is no run with the id "${id}".`);
    const steps = note.step === null ? [] : (loadRun(db, runUid)?.steps ?? []);
    const step = steps.find(({ id }) => id === note.step) ?? steps[Number(note.step) - 1];
    if (note.step !== null && !step) throw new UserError(`The run has no step ${note.step}.`);
    replaceModelNote(db, runUid, { ...note, labels, step: step?.id ?? null });
    return { id: runUid };
  });
}

export function setOwnVerdict(
  db: Db,
  change: Change<Partial<OwnVerdict>, { verdict: string; reason: string } | null>,
): void {
  const { id, verdict, reason = '', author, seen } = change;
  if (reason && !verdict) throw new UserError('Give the verdict that the reason is for.');
  if (verdict && !reason) throw new UserError('Give a reason, so that others can see why the grader was overruled.');
  write(db, () => {
    const result = findResult(db, id);
    if (!result) throw new UserError(`There is no result with the id "${id}".`);
    const grades = loadAttempt(db, result.id)?.grades ?? [];
    const stored = grades.find(({ own }) => own)?.own;
    const isStored = (one: object | null) =>
      isDeepStrictEqual(one, { verdict: stored?.verdict, reason: stored?.reason });
    if (stored && seen !== undefined && !isStored(seen) && !isStored({ verdict, reason }))
      throw new UserError(`${stored.author ?? 'Someone'} set a verdict while you were writing.`);
    for (const { sourceUid, row } of grades)
      replaceOwnVerdict(db, sourceUid, row, verdict && { verdict, reason, author: author || null });
    rebuildDerivedRows(db, { runs: [], series: [result.series] });
  });
}

export function saveFilter(db: Db, saved: SavedFilter): void {
  if (!saved.name) throw new UserError('Give the filter a name.');
  parseFilter(saved.filter, 'UTC');
  write(db, () => replaceSavedFilter(db, saved));
}
