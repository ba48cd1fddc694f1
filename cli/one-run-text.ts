import { describeReview } from '../lib/features/failures/review/words';
import { describeCheck, describeCheckCounts } from '../lib/features/runs/evidence/checks';
import { type CheckView, groupChecks } from '../lib/features/runs/evidence/types';
import type { RunWithEvidence } from '../lib/features/runs/types';
import { runName } from '../lib/features/words';
import { formatCount, plural } from '../lib/util/numbers';
import { oneLine } from '../lib/util/text';
import { table } from './output';

const MAX_FAILED_CHECKS = 20;
const MAX_OTHER_CHECKS = 6;

function describeRow(check: CheckView): string[] {
  const { passed, passedBefore, name, stepNumber } = check;
  return [
    '',
    passed === null ? '-' : passed ? 'held' : 'failed',
    oneLine(name, 80) + (passedBefore && passed === false ? ' (passed before)' : ''),
    stepNumber ? `step ${formatCount(stepNumber)}` : '',
    oneLine(describeCheck(check, true), 160),
  ];
}

function describeChecks(checks: CheckView[]): string[] {
  if (checks.length === 0) return [];
  const groups = groupChecks(checks, (group) => (group === 'missed' ? MAX_FAILED_CHECKS : MAX_OTHER_CHECKS));
  const counted = [groups.missed, groups.undecided, groups.held].flatMap((group) => group.checks);
  const uncounted = groups.uncounted.checks;
  const left = checks.length - counted.length - uncounted.length;
  return [
    '',
    describeCheckCounts({ groups }),
    ...(counted.length ? [table(counted.map(describeRow))] : []),
    ...(uncounted.length ? ['Not counted toward the verdict', table(uncounted.map(describeRow))] : []),
    ...(left ? [`${plural(left, 'more check')}; --json lists them all.`] : []),
  ];
}

export function describeOneRun(run: RunWithEvidence): string {
  const { status, model, diagnosis, steps, checks, artifacts, expected } = run;
  const focus = steps.find(({ id }) => id === diagnosis?.step);
  const files = artifacts.map(({ name, kind, lines }) => ['', name, kind, plural(lines, 'line')]);
  return [
    [status, oneLine(runName(run), 80), model, plural(steps.length, 'step')].filter(Boolean).join(' · '),
    ...(diagnosis ? [diagnosis.sentence + (focus ? ` See step ${formatCount(focus.number)}.` : '')] : []),
    ...(diagnosis?.review ? [describeReview(diagnosis)] : []),
    ...describeChecks(checks),
    ...(expected === null ? [] : ['', `Expected answer: ${oneLine(expected, 400)}`]),
    ...(files.length ? ['', 'Artifacts', table(files)] : []),
  ].join('\n');
}
