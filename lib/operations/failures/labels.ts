// The names and states that people give to groups.
import type { Diagnosis, GroupLabel } from '../../features/failures/types';
import { getGroupName } from '../../features/failures/words';
import type { GroupState } from '../../model/cause';
import { type Db, write } from '../../store/db';
import { hasGroup, listHeirs, listLabels, loadGroupTitle } from '../../store/read/failure-labels';
import { findFailure } from '../../store/read/failures';
import { loadEmptiedTitle } from '../../store/read/reviews';
import { saveLabel } from '../../store/write/group-labels';
import { UserError } from '../../util/errors';
import { oneLine } from '../../util/text';

type StoredLabel = GroupLabel & { stateSince: number };

export const NO_LABEL: StoredLabel = { name: null, state: 'open', stateSince: 0, inherited: null };

/** A group with no label of its own takes that of the labelled group which most of its failures came from. */
export function loadLabels(db: Db): Map<string, StoredLabel> {
  const labels = new Map<string, StoredLabel>();
  for (const { cause, ...label } of listLabels(db)) labels.set(cause, { ...label, inherited: null });
  for (const { cause, ...inherited } of labels.size ? listHeirs(db) : []) {
    const label = labels.get(inherited.from);
    if (label && !labels.has(cause)) labels.set(cause, { ...label, inherited });
  }
  return labels;
}

export function nameGroup(db: Db, id: string, labels = loadLabels(db)): string {
  const title = loadGroupTitle(db, id) || (loadEmptiedTitle(db, id) ?? id);
  return getGroupName({ ...(labels.get(id) ?? NO_LABEL), title });
}

type Diagnosed = Pick<NonNullable<ReturnType<typeof findFailure>>, 'cause' | 'sentence' | 'step' | 'review' | 'rule'>;

export function buildDiagnosis(db: Db, { cause, sentence, step, review, rule }: Diagnosed): Diagnosis {
  const labels = loadLabels(db);
  const diagnosis = { sentence, step, group: { id: cause, title: nameGroup(db, cause, labels) } };
  if (!review) return diagnosis;
  const { from: _, ...shown } = review;
  // The title of the group that it left is made of those that stayed, and may not be true of this one.
  const byRule = rule && {
    id: rule.cause,
    title: getGroupName({ ...(labels.get(rule.cause) ?? NO_LABEL), title: rule.wording }),
  };
  return { ...diagnosis, review: { ...shown, rule: byRule } };
}

export function loadDiagnosis(db: Db, runId: number): Diagnosis | null {
  const failure = findFailure(db, runId);
  return failure ? buildDiagnosis(db, failure) : null;
}

/** Changes what is given and keeps the rest. */
export function labelGroup(db: Db, { id, name, state }: { id: string; name?: string; state?: GroupState }): void {
  write(db, () => {
    const before = loadLabels(db).get(id);
    if (!before && !hasGroup(db, id)) throw new UserError(`There is no group of failures with the id "${id}".`);
    // An inherited name is kept as it was shown, or the group would lose what tells it from its siblings.
    const shown = before?.name && getGroupName({ ...before, title: loadGroupTitle(db, id) });
    saveLabel(db, {
      cause: id,
      name: oneLine(name ?? shown ?? '') || null,
      state: state ?? before?.state ?? 'open',
      stateSince: before && state === undefined ? before.stateSince : Date.now(),
    });
  });
}
