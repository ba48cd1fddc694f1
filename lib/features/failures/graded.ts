// What a grade says about a failure.

import { type GradeDetails, PERSON_GRADER, type Verdict } from '../../model/result';
import { distinct } from '../../util/collections';
import { relativeTo } from '../../util/paths';
import { type CandidateCause, certainCause } from './choose-cause';
import { quoteMessage } from './quote';
import {
  type Family,
  findFamily,
  GRADER_FAMILIES,
  HARNESS_FAMILIES,
  MISSED,
  TOOL_FAMILIES,
  UNEXPECTED,
} from './signatures/families';
import { toMatchKey, toPattern } from './signatures/normalise';
import {
  familySignature,
  makeSignature,
  messageSignature,
  type Signature,
  unwrapMessage,
  withName,
} from './signatures/signatures';

export interface Graded {
  grader: string;
  verdict: Verdict;
  reason: string | null;
  error: string | null;
  /** What the agent answered, where the result says. */
  answer?: string | null;
  details?: GradeDetails | null;
  /** The name on a person's verdict. */
  author?: string | null;
}

const MAX_QUOTED_POINTS = 2;
const UNEXPLAINED = makeSignature('unexplained', [], 'The grader gave no reason');
const EMPTY_REASON =
  /^(?:[\W\d]*|(?:(?:wrong|incorrect)(?: answer)?|fail(?:ed|ure)?|false|none|unset|(?:un|not )resolved|(?:reward|score)\W+[\d.]+)\W*)$/i;

/** A table with no column for errors may give one as a code in place of the reason. */
const ERROR_CODE =
  /^(?:gen(?:eration)?|api|llm|inference|provider|harness|infra(?:structure)?)[_ -](?:error|failed|failure)$/i;

const EXCEPTION = /^[\w.]+(?:Error|Exception)\b.*/gm;
/** XML turns the line breaks of a JUnit message into spaces, so a run of spaces may end a line too. */
const PYTEST_MARK = /(?:^| )E {3,}(\S.*?)(?= {2}| E {3}|$)/m;
const OPENING = /^.{20,}?[^:\s](?=\r?\n| {2})/;

/** The key line: a traceback's last exception, pytest's `E` line, or else the start of the text. */
function extractKeyLine(text: string, cwd: string | null): string {
  const exceptions = text.match(EXCEPTION);
  const gist = text.includes('Traceback (most') ? exceptions?.at(-1) : (PYTEST_MARK.exec(text)?.[1] ?? exceptions?.[0]);
  return unwrapMessage(relativeTo(cwd, (gist ?? OPENING.exec(text)?.[0] ?? text).slice(0, 2000)));
}

/** Classifies a harness's error message for an attempt that it could not finish or grade. */
export function parseHarnessError(text: string, cwd: string | null): CandidateCause {
  const message = extractKeyLine(text, cwd);
  const environment = TOOL_FAMILIES.filter(({ id }) => ['refused', 'dns', 'disk', 'port'].includes(id));
  // A refused connection counts as an API error only if the message mentions the API.
  const families = /api/i.test(message) ? [HARNESS_FAMILIES, environment] : [environment, HARNESS_FAMILIES];
  const family = findFamily(families.flat(), message);
  if (family) return certainCause(familySignature(family, message), `${family.title}: ${quoteMessage(message)}.`);
  return certainCause(messageSignature('harness', '', message), `Ended with the error ${quoteMessage(message)}.`);
}

/** The cause in a grade's error, if the attempt errored or the error is of a known family. */
export function findGradeError({ verdict, error, reason }: Graded, cwd: string | null): CandidateCause | null {
  if (!error && ERROR_CODE.test(reason ?? '')) return parseHarnessError(reason ?? '', cwd);
  const text = verdict === 'errored' ? (error ?? reason) : error;
  // Some tools copy a failed assertion into the error, and it may quote anything.
  if (!text || (verdict !== 'errored' && text === reason)) return null;
  const cause = parseHarnessError(text, cwd);
  return verdict === 'errored' || cause.sign.family ? cause : null;
}

/** The first phrase that a reason names: in quotes, or after a colon or a verb. */
function findPhrase(reason: string): string {
  const [point = ''] = reason.split('; ', 1);
  const found =
    /(?<!\w)['"‘“`](.+?)['"’”`](?!\w)/.exec(point) ?? /(?::|\b(?:mention|contain|include)) ([^,]+)/i.exec(point);
  return found?.[1] ?? '';
}

function phraseSignature(family: Family, reason: string, phrase = findPhrase(reason)): Signature {
  const text = unwrapMessage(phrase);
  const title = `The answer ${family === MISSED ? 'missed' : 'held'} ${quoteMessage(text)}`;
  const name = toMatchKey(toPattern(text)) && text.toLowerCase().replace(/\.$/, '');
  return withName(familySignature(family, reason), name, title);
}

function reasonSignature(reason: string, { details, grader }: Graded): Signature {
  const { expectations, criteria = [], isModelGraded } = details ?? {};
  if (expectations?.missed.length) return phraseSignature(MISSED, reason, expectations.missed[0]);
  if (expectations?.unexpected.length) return phraseSignature(UNEXPECTED, reason, expectations.unexpected[0]);
  if (isModelGraded) {
    // A model words its reason differently each time, so its failures are grouped by the weakest criterion.
    const [weakest] = criteria.filter(({ passed }) => !passed).sort((a, b) => (a.score ?? 1) - (b.score ?? 1));
    const title = weakest ? `Judged weakest on ${weakest.name}` : `Rejected by the grader ${grader}`;
    return makeSignature('grader', ['judged', weakest?.name ?? grader], title);
  }
  const family = findFamily(GRADER_FAMILIES, reason);
  if (family === MISSED || family === UNEXPECTED) return phraseSignature(family, reason);
  return family
    ? familySignature(family, reason)
    : messageSignature('grader', '', reason.replace(/(?<=.{20})(?:\. [A-Z]|; ).*/, ''));
}

function findReason({ reason, error, details }: Graded): string | null {
  const { missed = [], unexpected = [] } = details?.expectations ?? {};
  const listed = [
    ...missed.map((phrase) => `missed: ${phrase}`),
    ...unexpected.map((phrase) => `unexpected: ${phrase}`),
  ];
  return (
    [reason, error, listed.join('; '), details?.problems?.join('; ')].find(
      (text) => text && !EMPTY_REASON.test(text),
    ) ?? null
  );
}

/** The cause of a failure for which the run itself, if there is one, has no explanation. */
export function diagnoseGrade(grade: Graded, cwd: string | null = null): CandidateCause {
  const beside = findGradeError(grade, cwd);
  if (beside) return beside;
  if (grade.verdict === 'errored') return certainCause(makeSignature('harness', [], 'Errored, with no reason given'));
  const reason = findReason(grade);
  if (reason === null)
    return certainCause(UNEXPLAINED, 'The grader gave no reason, and nothing on file explains the failure.');
  const gist = extractKeyLine(reason, cwd);
  const speaker =
    grade.grader === PERSON_GRADER ? `${grade.author ?? 'A person'} failed it, saying` : 'The grader said';
  const points = distinct(relativeTo(cwd, reason).split('; '));
  const said =
    points.length > MAX_QUOTED_POINTS + 1
      ? `${quoteMessage(extractKeyLine(points.slice(0, MAX_QUOTED_POINTS).join('; '), cwd))}, and ${points.length - MAX_QUOTED_POINTS} things more`
      : quoteMessage(extractKeyLine(points.join('; '), cwd));
  return certainCause(reasonSignature(gist, grade), `${speaker} ${said}.`);
}
