// A place in the review of a group, and the groups that a failure can be moved to.
import { countProgress, toQueueFilter, withoutGroups } from '../../features/failures/review/progress';
import type { MoveTarget, QueueItem, ReviewProgress, ReviewQueue } from '../../features/failures/review/types';
import { getGroupName, KIND_WORDS } from '../../features/failures/words';
import { term } from '../../filter/edit';
import { KINDS, NAMED_KINDS } from '../../model/cause';
import { type Db, memoizeRead } from '../../store/db';
import { listAllGroups, listGroupIds, listQueue, listReviewed } from '../../store/read/reviews';
import { hasReviews } from '../../store/reviews';
import { buildSelection, type Scope } from '../../store/selection';
import { isOneOf } from '../../util/collections';
import { buildDiagnosis, loadLabels, NO_LABEL, nameGroup } from './labels';
import { findFailureById, getFailureById } from './review';

const MAX_TARGETS = 50;

export function loadProgress(db: Db, scope: Scope): Map<string, ReviewProgress> {
  if (!hasReviews(db)) return new Map();
  const list = (filter = '') => listReviewed(db, buildSelection(db, { ...scope, filter }));
  return countProgress(list(scope.filter), list(withoutGroups(scope.filter ?? '')));
}

/** Without `id` it opens at the first failure that nobody has reviewed. */
export function getReviewQueue(db: Db, query: Scope & { group: string; id?: string }): ReviewQueue {
  const { group, id, timeZone } = query;
  const asked = id === undefined ? undefined : findFailureById(db, id);
  const chosen = buildSelection(db, { filter: toQueueFilter(query.filter ?? ''), timeZone });
  const rows = listQueue(db, chosen, group, asked?.id ?? null);
  const members = rows.filter((row) => [row.cause, row.kind, ...(row.review?.from ?? [])].includes(group));
  const open = members.filter(({ review }) => !review);
  const first = open[0] ?? members[0];
  const current = id === undefined ? first && findFailureById(db, first.uid) : asked;

  const index = rows.findIndex(({ uid }) => uid === current?.uid);
  const toItem = (row?: { uid: string; runId: number | null }): QueueItem | null =>
    row ? { id: row.uid, isRun: row.runId !== null } : null;
  const others = [...rows.slice(index + 1), ...rows.slice(0, Math.max(index, 0))];
  return {
    group,
    name: KINDS.find(({ kind }) => kind === group)?.title ?? nameGroup(db, group),
    total: members.length,
    reviewed: members.length - open.length,
    current: current
      ? { id: current.uid, isRun: current.runId !== null, diagnosis: buildDiagnosis(db, current) }
      : null,
    position: members.findIndex(({ uid }) => uid === current?.uid) + 1 || null,
    previous: toItem(rows[index - 1]),
    next: toItem(rows[index + 1]),
    nextOpen: toItem(others.find(({ review }) => !review)),
  };
}

/** The rule's own group first, then those named in a review, then the suite's. Every typed word must be in the name. */
export function listMoveTargets(db: Db, { id, typed }: { id: string; typed: string }): MoveTarget[] {
  const { cause, rule, suite } = getFailureById(db, id);
  const groups = memoizeRead(db, 'move targets', () => {
    const labels = loadLabels(db);
    return listAllGroups(db).map(({ title, ...group }) => {
      return { ...group, name: getGroupName({ ...(labels.get(group.id) ?? NO_LABEL), title }) };
    });
  });
  const filter = term('suite', suite);
  const inSuite = memoizeRead(db, `groups ${filter}`, () => new Set(listGroupIds(db, buildSelection(db, { filter }))));
  const isEmptied = rule && !groups.some((group) => group.id === rule.cause);
  const emptied = isEmptied ? [{ id: rule.cause, kind: rule.kind, count: 0, name: nameGroup(db, rule.cause) }] : [];
  const words = typed.toLowerCase().split(/\s+/);
  const rank = ({ id, kind, isRule }: MoveTarget) =>
    [isRule, isOneOf(Object.values(NAMED_KINDS), kind), inSuite.has(id), true].indexOf(true);
  return [...emptied, ...groups]
    .filter((group) => group.id !== cause)
    .filter(({ id, name, kind }) => {
      const text = `${name} ${KIND_WORDS[kind]}`.toLowerCase();
      return words.every((word) => text.includes(word) || word === id);
    })
    .map((group) => ({ ...group, isRule: group.id === rule?.cause }))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_TARGETS);
}
