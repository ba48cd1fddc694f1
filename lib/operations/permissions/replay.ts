// Loads the runs' calls and a policy, and passes them to the permission engine.

import type { z } from 'zod';
import { createRiskFinder } from '../../features/permissions/call-risks';
import { computeCoverage } from '../../features/permissions/coverage';
import { listCalls } from '../../features/permissions/list-calls';
import { Replay, type ReplayOptions } from '../../features/permissions/replay';
import type { Suggestion } from '../../features/permissions/suggest/types';
import { summarise } from '../../features/permissions/summary';
import type { CallList, PolicyCoverage, ReplaySummary, WhatIf } from '../../features/permissions/types';
import { whatIf } from '../../features/permissions/what-if';
import { listLeaves } from '../../filter/tree';
import { type Db, memoizeRead } from '../../store/db';
import { countRunsByColumn, loadToolKinds } from '../../store/read/permissions';
import { buildSelection } from '../../store/selection';
import { createCallLoader, loadHistory, resolveOptions, resolveView, splitHistory, toLabel } from './history';
import type { callsInput, coverageInput, replayInput, suggestionInput } from './inputs';
import { suggestForProject } from './suggest';

/** It has no runs of its own, and judges those that it is given. */
const createJudge = (db: Db, options: ReplayOptions) => new Replay({ runs: [], callOf: createCallLoader(db) }, options);

export function loadSummary(db: Db, query: z.infer<typeof replayInput>): ReplaySummary {
  const options = resolveOptions(db, query);
  return summarise(splitHistory(db, query, ['summary', options]), createJudge(db, options));
}

export function loadCoverage(db: Db, query: z.infer<typeof coverageInput>): PolicyCoverage {
  const [view, options] = [resolveView(query), resolveOptions(db, query)];
  const own = countRunsByColumn(db, buildSelection(db, query), toLabel(view), { onlyClaude: true });
  // Only a guest's column depends on the other runs, by how they spell its model.
  const spellings = view.isByCaller ? own.map(({ column }) => column) : [];
  const parts = splitHistory(db, query, ['coverage', options, spellings], toLabel(view));
  return { ...view, ...computeCoverage(parts, createJudge(db, options), own, view.by) };
}

/** Successive edits are compared with the same base policy, so its verdicts are cached until the store changes. */
export function loadWhatIf(db: Db, query: z.infer<typeof replayInput>): WhatIf {
  const { policy, ...changes } = resolveOptions(db, query);
  const key = JSON.stringify(policy);
  const last = memoizeRead(db, 'what-if', (): { key?: string; replay?: Replay } => ({}));
  const replay = (last.key === key && last.replay) || createJudge(db, { policy });
  Object.assign(last, { key, replay });
  return whatIf(splitHistory(db, query, ['what-if', policy, changes]), replay, changes);
}

/** For the runs that did not fail, unless the filter chooses by status itself. */
export function loadSuggestion(db: Db, query: z.infer<typeof suggestionInput>): Suggestion {
  const { policy } = resolveOptions(db, query);
  const choosesStatus = listLeaves(buildSelection(db, query).terms).some(
    (term) => term.kind === 'name' && term.field === 'status',
  );
  const includeFailed = query.includeFailed || choosesStatus;
  return suggestForProject(loadHistory(db, query, 'project'), policy, { ...query, includeFailed });
}

/** With a policy, only the calls that it applies to. */
export function loadCalls(db: Db, { suggested, ...query }: z.infer<typeof callsInput>): CallList {
  if (suggested) {
    const { permissions, filter } = loadSuggestion(db, query);
    return loadCalls(db, {
      ...query,
      filter,
      edits: undefined,
      mode: permissions.defaultMode ?? 'default',
      policy: { name: 'suggestion', layers: [], permissions },
    });
  }
  const { offset = 0, limit = 50 } = query;
  const options = query.policy || query.decision || query.rule || query.prompt ? resolveOptions(db, query) : null;
  const history = loadHistory(db, query, 'caller');
  return listCalls(history, query, options, { offset, limit }, createRiskFinder(history, loadToolKinds(db)));
}
