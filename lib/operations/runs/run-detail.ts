import { computeAccount } from '../../derive/assemble/account';
import { buildCallViews, buildRunFrame, buildStepViews } from '../../derive/run-view';
import { isMostlyTalk } from '../../features/runs/conversation/talk';
import type { InitialRun, RunWithEvidence } from '../../features/runs/types';
import { type Attempt, loadAttempt } from '../../store/attempts';
import { findRunConfig } from '../../store/configured';
import type { Db } from '../../store/db';
import { findRepeatedCalls, loadRun } from '../../store/fragments';
import { loadStepBlock } from '../../store/long-runs';
import { loadModelNotes } from '../../store/model-notes';
import { getPricer } from '../../store/prices';
import { loadRunViolations } from '../../store/read/contracts';
import { loadRunNotes } from '../../store/read/notes';
import { findResultUid, hasPassingTwin } from '../../store/read/run-detail';
import { findRun, toRunSummary } from '../../store/read/runs';
import { loadScanLabels } from '../../store/scan-labels';
import type { RunRow } from '../../store/schema';
import { loadDiagnosis } from '../failures/labels';
import { getEvidence, loadLinkedEvidence } from './evidence';
import { buildGradeViews } from './grade-views';

export function getRun(db: Db, { id }: { id: string }): RunWithEvidence | null {
  const row = findRun(db, id);
  if (!row) return null;
  const attempt = loadRunAttempt(db, row);
  const whole = loadWhole(db, row, attempt);
  return whole && { ...loadRunHeader(db, row, attempt), ...whole, ...loadLinkedEvidence(db, attempt, row.uid) };
}

function loadWhole(db: Db, row: RunRow, attempt: Attempt | null) {
  const run = loadRun(db, row.uid);
  if (!run) return null;
  const repeated = findRepeatedCalls(db, row.id);
  const account = computeAccount(run, { repeated, result: attempt, pricer: getPricer(db, findRunConfig(run)) });
  return { ...buildRunFrame(run, account), steps: buildStepViews(run, repeated), calls: buildCallViews(run) };
}

export function openRun(db: Db, { id, step }: { id: string; step?: string }): InitialRun | null {
  const row = findRun(db, id);
  if (!row) return null;
  const attempt = loadRunAttempt(db, row);
  const findings = loadRunHeader(db, row, attempt);
  const block = loadStepBlock(db, row.id, step ?? findings.focusStep ?? '1');
  const run = block ? { ...block.frame, steps: block.steps, calls: [] } : loadWhole(db, row, attempt);
  const evidence = block || findings.resultId === null ? null : getEvidence(db, findings.resultId);
  if (!run) return null;
  const start = run.steps[0]?.number === 1 ? run : loadStepBlock(db, row.id, '1');
  return { ...findings, ...run, stepCount: row.steps, evidence, isMostlyTalk: isMostlyTalk(start?.steps ?? []) };
}

const loadRunAttempt = (db: Db, { resultId }: RunRow) => (resultId === null ? null : loadAttempt(db, resultId));

/** All that is known of a run without reading its steps. */
function loadRunHeader(db: Db, row: RunRow, attempt: Attempt | null) {
  const diagnosis = loadDiagnosis(db, row.id);
  return {
    ...toRunSummary(row),
    focusStep: diagnosis?.step ?? null,
    diagnosis,
    violations: loadRunViolations(db, row.id),
    notes: loadRunNotes(db, row.uid),
    modelNotes: loadModelNotes(db, row.uid),
    scanLabels: loadScanLabels(db, row.uid),
    resultId: findResultUid(db, row.resultId),
    hasPassingTwin: hasPassingTwin(db, row),
    grades: buildGradeViews(db, attempt),
  };
}
