import { buildRunChanges } from '../../features/runs/changes/changes';
import type { RunChanges } from '../../features/runs/changes/types';
import { loadAttempt } from '../../store/attempts';
import type { Db } from '../../store/db';
import { loadEvidence, loadTranscript } from '../../store/evidence';
import { loadRun } from '../../store/fragments';
import { findRun } from '../../store/read/runs';

export function getRunChanges(db: Db, { id }: { id: string }): RunChanges | null {
  const row = findRun(db, id);
  const run = row && loadRun(db, row.uid);
  if (!row || !run) return null;
  const attempt = row.resultId === null ? null : loadAttempt(db, row.resultId);
  const artifacts = attempt ? loadEvidence(db, attempt).artifacts : [];
  return buildRunChanges(loadTranscript(db, run), run.parts[0]?.family ?? '', artifacts);
}
