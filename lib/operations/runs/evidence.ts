// An attempt's checks, linked to its run, and its artifacts.

import { linkChecks } from '../../features/failures/from-evidence';
import { findFirstFailure } from '../../features/runs/evidence/artifacts';
import {
  type ArtifactText,
  type CheckGroup,
  type CheckView,
  chooseGroup,
  type EvidenceView,
  type LinkedEvidence,
} from '../../features/runs/evidence/types';
import { foldEvidence, orderEvidence, uniqueByName } from '../../features/runs/evidence/views';
import { toFindPattern } from '../../features/runs/find';
import { isMissed } from '../../model/evidence';
import { type Attempt, loadAttempt } from '../../store/attempts';
import type { Db } from '../../store/db';
import { loadEvidence, loadTranscript } from '../../store/evidence';
import { loadRun } from '../../store/fragments';
import { findResult } from '../../store/read/run-detail';
import { stripAnsi } from '../../util/text';

const MAX_FIRST_CHECKS = 20;

/** `runId` is the run's public id. The run is read only if there are checks to link to it. */
export function loadLinkedEvidence(db: Db, attempt: Attempt | null, runId: string | null): LinkedEvidence {
  if (!attempt) return { checks: [], artifacts: [], expected: null };
  const stored = loadEvidence(db, attempt);
  const run = runId !== null && (stored.checks.length > 0 || stored.expected !== null) ? loadRun(db, runId) : null;
  const transcript = run && loadTranscript(db, run);
  const { evidence } = linkChecks({ grade: attempt.grades[0], evidence: stored, transcript });
  return orderEvidence(evidence, run?.steps ?? []);
}

function loadResult(db: Db, resultId: string): { attempt: Attempt; runId: string | null } | null {
  const row = findResult(db, resultId);
  const attempt = row && loadAttempt(db, row.id);
  return row && attempt ? { attempt, runId: row.runUid } : null;
}

/** What a page first shows of a result's evidence, with at most `limit` failed checks. */
export function getEvidence(db: Db, resultId: string, limit = MAX_FIRST_CHECKS): EvidenceView | null {
  const found = loadResult(db, resultId);
  if (!found) return null;
  const evidence = loadLinkedEvidence(db, found.attempt, found.runId);
  return { resultId, runId: found.runId, ...foldEvidence(evidence, limit) };
}

export function listChecks(
  db: Db,
  { id, group, offset = 0, limit = Infinity }: { id: string; group: CheckGroup; offset?: number; limit?: number },
): CheckView[] | null {
  const found = loadResult(db, id);
  if (!found) return null;
  const { checks } = loadLinkedEvidence(db, found.attempt, found.runId);
  return checks.filter((check) => chooseGroup(check) === group).slice(offset, offset + limit);
}

export function getArtifact(db: Db, { id, name }: { id: string; name: string }): ArtifactText | null {
  const found = loadResult(db, id);
  const evidence = found && loadEvidence(db, found.attempt);
  const artifact = evidence?.artifacts.find((one) => one.name === name);
  if (!evidence || !artifact) return null;
  const hasPassed = found.attempt.grades[0].verdict === 'passed';
  return { ...artifact, firstFailure: hasPassed ? null : findFirstFailure(artifact, evidence.checks.find(isMissed)) };
}

export function findInArtifacts(db: Db, { id, text }: { id: string; text: string }): string[] | null {
  const found = loadResult(db, id);
  if (!found) return null;
  return uniqueByName(loadEvidence(db, found.attempt).artifacts)
    .filter((artifact) => stripAnsi(artifact.text).search(toFindPattern(text)) >= 0)
    .map(({ name }) => name);
}
