// Confirming a failure's cause, moving it to another group, and undoing either.
import { digestDiagnosis, type Group } from '../../derive/rows/review';
import { NAMED_KINDS, type NamedFault } from '../../model/cause';
import { loadAttempt } from '../../store/attempts';
import { type Db, write } from '../../store/db';
import { findAttemptFailure, findGroup } from '../../store/read/reviews';
import { findRun } from '../../store/read/runs';
import { addReview, type ReviewKey, removeReview } from '../../store/reviews';
import { applyReviews } from '../../store/write/apply-reviews';
import { digest } from '../../util/digest';
import { UserError } from '../../util/errors';
import { oneLine } from '../../util/text';

const GROUP_ID_LENGTH = 10;

/** `id` is a run's or a result's. */
export function findFailureById(db: Db, id: string) {
  const run = findRun(db, id);
  return findAttemptFailure(db, run ? { runId: run.id } : { resultUid: id });
}

type Failure = NonNullable<ReturnType<typeof findFailureById>>;

export function getFailureById(db: Db, id: string): Failure {
  const failure = findFailureById(db, id);
  if (!failure) throw new UserError(`There is no failed run or result with the id "${id}".`);
  return failure;
}

function listKeys(db: Db, { resultId, uid }: Failure): ReviewKey[] {
  if (resultId === null) return [{ knownBy: 'run', uid, row: 0 }];
  const grades = loadAttempt(db, resultId)?.grades ?? [];
  return grades.map(({ sourceUid, row }) => ({ knownBy: 'row', uid: sourceUid, row }));
}

interface Decision {
  id: string;
  group?: string;
  name?: string;
  fault: NamedFault;
  author: string;
}

function chooseGroup(db: Db, failure: Failure, { group, name, fault }: Decision): Group {
  if (name !== undefined) {
    if (group) throw new UserError('Give an existing group or a name for a new one, not both.');
    const title = oneLine(name.toWellFormed());
    if (!title) throw new UserError('Give the new group a name.');
    // A digest, as the rule's ids are, so that one name is one group in every database.
    const cause = digest(['named', fault, title.toLowerCase()], GROUP_ID_LENGTH);
    return findGroup(db, cause) ?? { cause, kind: NAMED_KINDS[fault], title };
  }
  if (!group || group === failure.cause) return failure;
  const found = group === failure.rule?.cause ? failure.rule : findGroup(db, group);
  if (!found) throw new UserError(`There is no group of failures with the id "${group}".`);
  return found;
}

/** Gives the time of the new review, by which it can be undone; null if an earlier one already said the same. */
export function reviewFailure(db: Db, decision: Decision): { group: string; at: number | null } {
  return write(db, () => {
    const failure = getFailureById(db, decision.id);
    const { cause, kind, title } = chooseGroup(db, failure, decision);
    if (failure.review && cause === failure.cause) return { group: cause, at: null };
    // Another machine's clock may have run ahead, and the latest review counts.
    const at = Math.max(Date.now(), (failure.review?.at ?? 0) + 1);
    const confirms = cause === (failure.rule ?? failure).cause ? digestDiagnosis(failure) : undefined;
    addReview(db, listKeys(db, failure), { cause, kind, title, confirms, author: decision.author || undefined, at });
    applyReviews(db);
    return { group: cause, at };
  });
}

/** With `at`, only that review is undone, and never a colleague's later one. */
export function undoReview(db: Db, { id, at }: { id: string; at?: number }): void {
  write(db, () => {
    const { id: failureId, review } = getFailureById(db, id);
    if (!review) throw new UserError('This failure has no review to undo.');
    if (at !== undefined && at !== review.at)
      throw new UserError(`${review.author ?? 'Someone'} has changed this review since, so it was not undone.`);
    removeReview(db, failureId, review.at);
    applyReviews(db);
  });
}
