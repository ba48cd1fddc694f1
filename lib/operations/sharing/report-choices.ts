// The findings that a report can hold, and those that its author chose.
import type { FailureGroup, FailureSummary } from '../../features/failures/types';
import { getGroupName } from '../../features/failures/words';
import {
  MAX_CHOSEN,
  type ReportNote,
  type ReportOutline,
  SECTION_IDS,
  type SectionId,
} from '../../features/sharing/report/choices';
import { pickExamples } from '../../features/sharing/report/facts';
import type { Stats } from '../../features/usage/totals';
import { totalTokens } from '../../model/tokens';
import type { Db } from '../../store/db';
import { listWrittenNotes } from '../../store/read/notes';
import { findRun } from '../../store/read/runs';
import { buildSelection, type Scope } from '../../store/selection';
import { digest } from '../../util/digest';
import { UserError } from '../../util/errors';
import { oneLine } from '../../util/text';

const EVERY_NOTE = 'all';

const listNotes = (db: Db, scope: Scope): ReportNote[] =>
  listWrittenNotes(db, buildSelection(db, scope)).map(({ step, ...note }) => {
    return { ...note, step: step || null, id: digest([note.run, step, note.author]) };
  });

/** Each of `wanted` is a note's id, a run's, or `all`. Notes are private, so none is chosen unasked. */
export function chooseNotes(db: Db, scope: Scope, wanted: string[] = []): ReportNote[] {
  const notes = wanted.length ? listNotes(db, scope) : [];
  if (wanted.includes(EVERY_NOTE)) return notes;
  const chosen = wanted.flatMap((id) => {
    const run = findRun(db, id)?.uid;
    const own = notes.filter((note) => note.id === id || note.run === run);
    if (own.length === 0) throw new UserError(`No note in this filter belongs to "${id}". Give a run's id, or all.`);
    return own;
  });
  return notes.filter((note) => chosen.includes(note));
}

export function chooseGroups(failures: FailureSummary, wanted?: string[]): FailureGroup[] {
  if (!wanted) return pickExamples(failures);
  const unknown = wanted.find((id) => !failures.groups.some((group) => group.id === id));
  if (unknown !== undefined) throw new UserError(`No failure in this filter belongs to the group "${unknown}".`);
  return failures.groups.filter(({ id }) => wanted.includes(id));
}

export function buildOutline(db: Db, scope: Scope, stats: Stats, failures: FailureSummary): ReportOutline {
  const [hasRuns, hasResults] = [stats.runs > 0, stats.results > 0];
  const applies: Record<SectionId, boolean> = {
    ...{ failures: true, suspects: hasResults, changes: hasResults, models: hasResults },
    ...{ errors: stats.toolErrors > 0, habits: hasRuns && hasResults, contracts: hasRuns },
    permissions: stats.toolCalls > 0,
    cost: stats.costUsd !== null || totalTokens(stats.tokens) !== null,
  };
  const [picked, notes] = [pickExamples(failures), listNotes(db, scope)];
  return {
    sections: SECTION_IDS.filter((id) => applies[id]),
    groups: failures.groups
      .filter((group, index) => index < MAX_CHOSEN - picked.length || picked.includes(group))
      .map((group) => ({
        id: group.id,
        name: getGroupName(group),
        count: group.count,
        isPicked: picked.includes(group),
      })),
    notes: notes.slice(0, MAX_CHOSEN).map((note) => ({ ...note, text: oneLine(note.text) })),
    totals: { groups: failures.groups.length, notes: notes.length },
  };
}
