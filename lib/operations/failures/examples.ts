// The details of one failure group: its cases, its wordings and an example.
import { breakDown, findMember } from '../../features/failures/groups/figures';
import type { FailureExample, GroupDetail } from '../../features/failures/types';
import { CAUSE_KINDS } from '../../model/cause';
import { loadAttempt } from '../../store/attempts';
import type { Db } from '../../store/db';
import { loadFailures } from '../../store/read/counted-failures';
import { findRunlessMember, loadMember } from '../../store/read/failure-group';
import { buildSelection, type Scope } from '../../store/selection';
import { getEvidence } from '../runs/evidence';
import { openRun } from '../runs/run-detail';
import { getStep } from '../runs/steps';
import { buildDiagnosis } from './labels';
import { findFailureById } from './review';

const MAX_BREAKDOWN_ROWS = 8;
const MAX_CHECKS = 4;
const MAX_OUTPUT_LENGTH = 4000;

type Member = NonNullable<ReturnType<typeof loadMember>>;

/** `id` is a group's, or the name of a kind. The example is the one at `position`, or else the last. */
export function getFailureGroup(db: Db, query: Scope & { id: string; position: number }): GroupDetail | null {
  const field = Object.hasOwn(CAUSE_KINDS, query.id) ? 'kind' : 'group';
  const members = loadFailures(db, buildSelection(db, query)).filter(({ cause }) => cause[field] === query.id);
  const position = Math.min(query.position, members.length - 1);
  const shown = findMember(members, position);
  const member = shown && loadMember(db, shown);
  return member ? { ...breakDown(members, MAX_BREAKDOWN_ROWS), position, example: loadExample(db, member) } : null;
}

export function getResultExample(db: Db, { id }: { id: string }): (FailureExample & { suite: string }) | null {
  const found = findRunlessMember(db, id);
  return found ? { ...loadExample(db, found), suite: found.suite } : null;
}

function loadExample(db: Db, { review, ...member }: Member): FailureExample {
  const failure = review && findFailureById(db, member.uid);
  if (!failure) return loadUnreviewed(db, member);
  const { sentence: _, step: __, ...reviewed } = buildDiagnosis(db, failure);
  return { ...loadUnreviewed(db, member), reviewed };
}

function loadUnreviewed(
  db: Db,
  { uid, step, resultId, resultUid, case: name, ...shown }: Omit<Member, 'review'>,
): FailureExample {
  const evidence = resultUid === null ? null : getEvidence(db, resultUid, MAX_CHECKS);
  const ofRun = resultId === null ? getExample(db, { id: uid, step }) : null;
  if (ofRun) return { ...ofRun, evidence, sentence: shown.sentence };
  const answer = resultId === null ? null : loadAttempt(db, resultId)?.grades[0].answer;
  const output = answer?.slice(0, MAX_OUTPUT_LENGTH).toWellFormed() ?? null;
  return { ...shown, run: null, cwd: null, title: name, step: null, detail: null, hasTwin: false, output, evidence };
}

export function getExample(db: Db, { id, step }: { id: string; step: string | null }): FailureExample | null {
  const run = openRun(db, { id, step: step ?? undefined });
  if (!run) return null;
  return {
    run: run.id,
    cwd: run.cwd,
    title: run.title,
    model: run.model,
    suite: run.suite,
    batch: run.suite && run.batch,
    sentence: null,
    step: run.steps.find((one) => one.id === step) ?? null,
    detail: step === null ? null : getStep(db, { id, step }),
    hasTwin: run.hasPassingTwin,
    output: null,
    evidence: null,
  };
}
