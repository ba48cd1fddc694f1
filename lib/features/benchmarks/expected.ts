// What a case asks for, from what its graders recorded.
import type { Check, Evidence } from '../../model/evidence';
import { formatValue } from '../runs/evidence/checks';
import type { Expected, ExpectedList } from './types/cases';

const MAX_ITEMS = 100;
const MAX_ITEM_LENGTH = 2000;
const MAX_ANSWER_LENGTH = 20_000;

const clip = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

function toItem({ name, kind, expected, actor }: Check): ExpectedList['items'][number] {
  // A test's `expected` is one side of the assertion that failed in one attempt.
  const value = kind === 'test' || expected === undefined ? '' : formatValue(expected);
  const isSaid = value === '{}' || (kind !== 'action' && name.includes(value));
  return { name: actor ? `${name}, by the user` : name, value: isSaid ? '' : clip(value, MAX_ITEM_LENGTH) };
}

/** The checks are those of the attempt that has the most, since one that broke off lists few. Null if nothing is recorded. */
export function findExpected(attempts: Pick<Evidence, 'checks' | 'expected'>[]): Expected | null {
  const answer = attempts.find(({ expected }) => expected !== null)?.expected ?? null;
  const repeatsAnswer = ({ kind, expected }: Check) =>
    kind === 'output' && expected !== undefined && [expected].flat().every((one) => answer?.includes(formatValue(one)));
  // tau's verdict depends on the state that the expected calls lead to, and not on the calls.
  const [checks = []] = attempts
    .map((attempt) =>
      attempt.checks.filter((check) => (check.counts || check.kind === 'action') && !repeatsAnswer(check)),
    )
    .sort((a, b) => b.length - a.length);
  const tests = checks.filter(({ kind }) => kind === 'test');
  const toList = (kind: ExpectedList['kind'], own: Check[]) =>
    own.length ? { kind, total: own.length, items: own.length > MAX_ITEMS ? [] : own.map(toItem) } : [];
  const lists = [
    toList(
      'calls',
      checks.filter(({ kind }) => kind === 'action'),
    ),
    // A grader may list failed tests first, which would make the order depend on the attempt.
    toList(
      'tests',
      tests.filter(({ passedBefore }) => !passedBefore).sort((a, b) => a.name.localeCompare(b.name)),
    ),
    toList(
      'conditions',
      checks.filter(({ kind }) => kind !== 'action' && kind !== 'test'),
    ),
  ].flat();
  const keptTests = tests.filter(({ passedBefore }) => passedBefore).length;
  if (answer === null && lists.length === 0 && keptTests === 0) return null;
  return { answer: answer && clip(answer, MAX_ANSWER_LENGTH), lists, keptTests };
}
