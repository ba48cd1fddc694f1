// What is no cause of a failure, but deserves a look: verdicts in doubt, and errors in runs with no verdict.

import { formatCount, plural } from '../../../util/numbers';
import { createShortener } from '../../../util/shorten';
import { oneLine } from '../../../util/text';
import { describeSuspects, nameOfArm } from '../../failures/words';
import type { ReportFacts } from './facts';
import { leftOut, prose, type Section, table, titledTable } from './parts';

const MAX_RECURRING = 10;
const MAX_SUSPECTS = 10;

export function suspectsSection({ suspects }: ReportFacts): Section | null {
  const { suspectCases, suspectPasses } = suspects;
  if (suspectCases.length + suspectPasses.length === 0) return null;
  const shorten = createShortener(
    [...suspectCases.map((one) => one.case), ...suspectPasses.map((one) => one.case ?? one.title)],
    60,
  );
  const cases = suspectCases.slice(0, MAX_SUSPECTS).map((one) => [shorten(one.case), one.suite, prose(one.sentence)]);
  const passes = suspectPasses
    .slice(0, MAX_SUSPECTS)
    .map((one) => [shorten(one.case ?? one.title), nameOfArm(one), prose(one.sentence)]);
  return {
    id: 'suspects',
    title: 'Which verdicts are in doubt',
    lead: [
      describeSuspects(suspects),
      cases.length > 0 && 'In a suspect case, the case or its grader may be at fault.',
      passes.length > 0 && 'A suspect pass may not have been earned.',
    ]
      .filter(Boolean)
      .join(' '),
    body: [
      titledTable('Suspect cases', ['Case', 'Suite', 'Why it may be at fault'], cases),
      leftOut(suspectCases.length, cases.length),
      titledTable('Suspect passes', ['Case', 'Arm', 'Why it may not have been earned'], passes),
      leftOut(suspectPasses.length, passes.length),
    ],
  };
}

export function errorsSection({ recurring }: ReportFacts): Section | null {
  const [first] = recurring;
  if (!first) return null;
  const rows = recurring
    .slice(0, MAX_RECURRING)
    .map(({ title, runs, calls, unresolved }) => [prose(title), ...[runs, calls, unresolved].map(formatCount)]);
  const name = oneLine(first.title.replaceAll('`', ''), 140);
  return {
    id: 'errors',
    title: 'Which errors recur',
    lead: `In runs with no verdict, the most widespread error is “${name}”, in ${plural(first.runs, 'run')}.`,
    body: table('Recurring errors', ['Error', '#Runs', '#Calls', '#Never resolved'], rows),
  };
}
