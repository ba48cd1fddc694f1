// A filter's failures, by kind and by group.
import { type ArmFailures, ratesByArm, tallyModels } from '../../features/failures/groups/arm-rates';
import { countByArm, countByGroup, countByKind, countUnexplained } from '../../features/failures/groups/figures';
import { suspectCasesAmong } from '../../features/failures/groups/suspect-cases';
import { LABEL_FIELDS, TIME_FIELDS } from '../../features/failures/trend';
import {
  type FailureGroup,
  type FailureReport,
  type FailureSummary,
  type RecurringError,
  SEEN_IN_PASSES,
  type Suspects,
} from '../../features/failures/types';
import { keepTerms, withoutOutcome } from '../../filter/select';
import { CAUSE_KINDS, isInfrastructure } from '../../model/cause';
import type { Db } from '../../store/db';
import { loadFailures } from '../../store/read/counted-failures';
import { listFailures } from '../../store/read/failure-group';
import { hasRecurred, loadGroupTitle } from '../../store/read/failure-labels';
import { listGraderFaults, listNeverPassed, listSuspectPasses } from '../../store/read/failure-suspects';
import * as figures from '../../store/read/failures';
import { buildSelection, type Scope } from '../../store/selection';
import { groupBy, sumOf } from '../../util/collections';
import { findGroupChanges } from './changes';
import { loadLabels, NO_LABEL } from './labels';
import { loadProgress } from './review-queue';

const MAX_RECURRING_ERRORS = 30;

const selectAnyOutcome = (db: Db, scope: Scope) =>
  buildSelection(db, { ...scope, filter: withoutOutcome(scope.filter ?? '') });

export function groupFailures(db: Db, scope: Scope): FailureSummary {
  const chosen = buildSelection(db, scope);
  const failures = loadFailures(db, chosen);
  const [rows, kindRows, ofArms] = [countByGroup(failures), countByKind(failures), countByArm(failures)];
  const [ofCause, ofKind] = [groupBy(ofArms, ({ cause }) => cause), groupBy(ofArms, ({ kind }) => kind)];
  const getRates = ratesByArm(rows.length ? figures.countGradedAttempts(db, selectAnyOutcome(db, scope)) : []);
  const labels = loadLabels(db);
  const changes = findGroupChanges(db, scope);
  const passingFilter = keepTerms(scope.filter ?? '', (field) => [...LABEL_FIELDS, ...TIME_FIELDS].includes(field));
  const ids = rows.map(({ id }) => id);
  const passing = figures.countPassingRuns(db, buildSelection(db, { ...scope, filter: passingFilter }), ids);
  const progress = loadProgress(db, scope);
  const total = sumOf(rows, ({ count }) => count);

  const toFigures = (
    { kind, count, runCount, cases, ...wasted }: (typeof kindRows)[number],
    own: ArmFailures[] = [],
  ) => {
    const { fault } = CAUSE_KINDS[kind];
    return { kind, fault, count, runCount, cases, share: count / total, arms: getRates(own), wasted };
  };
  const groups = rows.map(({ id, title, subject, isGeneral, lastSeen, ...row }): FailureGroup => {
    const { stateSince, ...label } = labels.get(id) ?? NO_LABEL;
    const canBeInPasses = passing.total > 0 && row.runCount > 0 && SEEN_IN_PASSES.includes(row.kind);
    return {
      ...{ id, title, subject, isGeneral },
      ...label,
      ...toFigures(row, ofCause.get(id)),
      review: progress.get(id) ?? null,
      isBack: label.state === 'fixed' && lastSeen > stateSince && hasRecurred(db, chosen, id, stateSince),
      isInfrastructure: isInfrastructure(row.kind),
      models: tallyModels(ofCause.get(id) ?? []),
      inPassingRuns: passing.bySign.get(id) ?? (canBeInPasses ? 0 : null),
      change: changes.get(id) ?? null,
    };
  });
  const generalLast = groups.toSorted((a, b) => Number(a.isGeneral) - Number(b.isGeneral));
  const kinds = kindRows.map((row) => ({
    title: CAUSE_KINDS[row.kind].title,
    ...toFigures(row, ofKind.get(row.kind)),
    review: progress.get(row.kind) ?? null,
    groups: generalLast.filter(({ kind }) => kind === row.kind).map(({ id }) => id),
  }));
  const gone = [...changes]
    .filter(([id, change]) => change?.trend === 'gone' && change.previous > 0 && !ofCause.has(id))
    .map(([id, change]) => {
      const { name, inherited } = labels.get(id) ?? NO_LABEL;
      return { id, title: loadGroupTitle(db, id), name, inherited, change };
    });
  const failedRuns = sumOf(rows, ({ runCount }) => runCount);
  const unexplained = countUnexplained(failures);
  const countReviewed = (part: 'confirmed' | 'movedIn') => sumOf(kinds, ({ review }) => review?.[part].count ?? 0);
  const reviewed = { confirmed: countReviewed('confirmed'), moved: countReviewed('movedIn') };
  return {
    failures: total,
    failedRuns,
    reviewed,
    passingRuns: passing.total,
    passingFilter,
    kinds,
    groups,
    unexplained,
    gone,
  };
}

export const listRecurringErrors = (db: Db, scope: Scope): RecurringError[] =>
  figures
    .listRecurringSigns(db, buildSelection(db, scope), MAX_RECURRING_ERRORS)
    .map(({ kind, example, ...row }) => ({ ...row, isDenial: kind === 'denial', example }));

export function findSuspects(db: Db, scope: Scope): Suspects {
  const chosen = buildSelection(db, scope);
  const neverPassed = listNeverPassed(db, chosen, selectAnyOutcome(db, scope));
  const suspectCases = suspectCasesAmong(listGraderFaults(db, chosen), neverPassed);
  return { suspectCases, suspectPasses: listSuspectPasses(db, chosen) };
}

export function reportFailures(db: Db, scope: Scope): FailureReport {
  const summary = groupFailures(db, scope);
  const members = groupBy(listFailures(db, buildSelection(db, scope)), ({ cause }) => cause);
  const groups = summary.groups.map((group) => {
    const own = members.get(group.id) ?? [];
    return {
      ...group,
      runs: own
        .filter(({ runId }) => runId !== null)
        .map(({ id, externalId, reason, step, review }) => ({
          id,
          externalId,
          reason,
          step,
          ...(review && { review }),
        })),
      results: own
        .filter(({ runId }) => runId === null)
        .map(({ id, suite, case: name, model, reason, review }) => ({
          id,
          suite,
          case: name,
          model,
          reason,
          ...(review && { review }),
        })),
    };
  });
  return { ...summary, groups, ...findSuspects(db, scope), recurring: listRecurringErrors(db, scope) };
}
