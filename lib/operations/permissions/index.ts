import { loadPolicies, removePolicy } from '../../store/policies';
import { nothing } from '../inputs';
import { operation } from '../operation';
import {
  callsInput,
  coverageInput,
  grantedRunsInput,
  matrixInput,
  newPolicyInput,
  replayInput,
  suggestionInput,
} from './inputs';
import { loadMatrix } from './matrix';
import { findPolicy, listChoices, saveLayers } from './policies';
import { loadCalls, loadCoverage, loadSuggestion, loadSummary, loadWhatIf } from './replay';
import { reviewInput, reviewPolicy } from './review';
import { loadGrantedRuns, loadRiskMap } from './risks';

const SCANS = { lane: 'slow', cache: 'until-change' } as const;

export const countToolUse = operation({
  summary: 'which tools ran, were denied or were never used',
  input: matrixInput,
  ...SCANS,
  run: loadMatrix,
});

export const countRisks = operation({
  summary: 'the calls of each risk class, and what is granted and never used',
  input: coverageInput,
  ...SCANS,
  run: loadRiskMap,
});

export const listGrantedRuns = operation({
  summary: 'the runs that were granted a risk class',
  route: 'GET /api/ui/permissions/granted',
  input: grantedRunsInput,
  ...SCANS,
  run: loadGrantedRuns,
});

export const listPermissionCalls = operation({
  summary: 'the calls behind a figure',
  route: 'GET /api/ui/permissions/calls',
  input: callsInput,
  ...SCANS,
  run: loadCalls,
});

export const measureCoverage = operation({
  summary: "the calls that each of a policy's rules decides",
  input: coverageInput,
  ...SCANS,
  run: loadCoverage,
});

export const reportPermissions = operation({
  summary: 'tool use, and how well a policy fits it',
  route: 'GET /api/v1/permissions/report',
  input: coverageInput,
  ...SCANS,
  run: (db, query) => ({
    ...loadCoverage(db, query),
    matrix: loadMatrix(db, { ...query, open: 'all' }),
    risks: loadRiskMap(db, query),
  }),
});

export const replayPolicy = operation({
  summary: 'what a policy would decide, and the runs it would stop',
  route: 'GET /api/v1/permissions/replay',
  input: replayInput,
  ...SCANS,
  run: loadSummary,
});

export const tryPolicyEdits = operation({
  summary: 'the decisions that edits to a policy would change',
  input: replayInput,
  ...SCANS,
  run: loadWhatIf,
});

export const suggestPolicy = operation({
  summary: 'a policy to commit, from what the runs did',
  route: 'GET /api/v1/permissions/suggest',
  input: suggestionInput,
  ...SCANS,
  run: loadSuggestion,
});

export const lintPolicy = operation({
  summary: "a policy's dangers and dead rules, with no runs",
  route: 'GET /api/v1/permissions/lint',
  input: reviewInput,
  lane: 'quick',
  cache: 'none',
  run: reviewPolicy,
});

export const listPolicies = operation({
  summary: 'the stored policies',
  input: nothing,
  lane: 'quick',
  cache: 'none',
  run: loadPolicies,
});

export const listPolicyChoices = operation({
  summary: 'the policies that runs can be judged by',
  input: nothing,
  lane: 'quick',
  cache: 'none',
  run: listChoices,
});

export const savePolicy = operation({
  summary: 'store a policy under a name',
  route: 'POST /api/ui/permissions/policies',
  input: newPolicyInput,
  lane: 'write',
  cache: 'none',
  run: saveLayers,
});

export const deletePolicy = operation({
  summary: 'delete a stored policy',
  route: 'DELETE /api/ui/permissions/policies',
  input: newPolicyInput.pick({ name: true }),
  lane: 'write',
  cache: 'none',
  run(db, { name }) {
    const policy = findPolicy(db, name);
    removePolicy(db, name);
    return policy;
  },
});
