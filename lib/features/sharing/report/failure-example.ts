// One failure in the report: its sentence, its failed checks and its step.

import { ANSWER_CHECK } from '../../../model/answer-checks';
import type { Check } from '../../../model/evidence';
import type { Body } from '../../../model/step';
import { plural } from '../../../util/numbers';
import { oneLine, stripAnsi, stripErrorTags } from '../../../util/text';
import { describeReview } from '../../failures/review/words';
import type { FailureExample } from '../../failures/types';
import { describeAbsence, formatValue, listFields } from '../../runs/evidence/checks';
import type { EvidenceView } from '../../runs/evidence/types';
import { type Content, html } from './html';
import { code, leftOut, note, prose, table } from './parts';

const LINES_AT_EACH_END = 7;
const MAX_LINE_LENGTH = 400;
const MAX_NAME_LENGTH = 120;
const MAX_VALUE_LENGTH = 240;

/** Both ends, since a command says what it does first and why it failed last. */
function excerpt(text: string): string {
  const lines = stripErrorTags(stripAnsi(text)).trim().split(/\r?\n/);
  const hidden = lines.length - 2 * LINES_AT_EACH_END;
  if (hidden > 1) lines.splice(LINES_AT_EACH_END, hidden, `… ${plural(hidden, 'line')} left out …`);
  return lines
    .map((line) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : line))
    .join('\n');
}

const toText = (body: Body | null | undefined): string =>
  body?.command ?? (body?.text || (body?.json === undefined ? '' : JSON.stringify(body.json, null, 2)));

const quoted = (label: string, text: string | null): Content =>
  text?.trim() && html`<div class="quote"><span>${label}</span><pre>${excerpt(text)}</pre></div>`;

const STEP_WORDS = { prompt: 'Prompt', message: 'Agent said', thought: 'Agent thought', event: 'Event', tool: 'Call' };

/** One side of a check, with only the fields that differ where both sides are on file. */
function describeSide(check: Check, side: 'expected' | 'found', hasRun: boolean): string {
  if (check[side] === undefined) return describeAbsence(check, side, hasRun);
  const fields = listFields(check).filter(({ differs }) => differs);
  const parts = fields.map((field) => `${field.path && `${field.path}: `}${field[side] ?? 'none'}`);
  return oneLine(parts.join(', ') || formatValue(check[side]), MAX_VALUE_LENGTH);
}

const describeSides = (check: Check, hasRun: boolean): string[] => [
  describeSide(check, 'expected', hasRun),
  describeSide(check, 'found', hasRun) || oneLine(check.message ?? '', MAX_VALUE_LENGTH),
];

function tabulateChecks({ groups: { missed }, runId }: EvidenceView): Content {
  const rows = missed.checks.map((check) => [
    code(oneLine(check.name, MAX_NAME_LENGTH)),
    ...describeSides(check, runId !== null),
  ]);
  return [table('Failed checks', ['Failed check', 'Expected', 'Found'], rows), leftOut(missed.total, rows.length)];
}

/** The check that a result failed, what was expected and what it gave. Null if its file does not say what was expected. */
function findSides({ evidence, output }: FailureExample): Content[] | null {
  const check = evidence?.groups.missed.checks.find(({ expected }) => expected !== undefined);
  const answer = oneLine(output ?? '', MAX_VALUE_LENGTH);
  const [expected, found] = check ? describeSides(check, false) : [oneLine(evidence?.expected ?? '', MAX_VALUE_LENGTH)];
  const name = check && check.name !== ANSWER_CHECK && code(oneLine(check.name, MAX_NAME_LENGTH));
  return expected ? [name, expected, found || answer || 'no answer on file'] : null;
}

/** Results with no run have no step to quote, so several are shown, each with expected beside found. */
export function tabulateResults(results: FailureExample[]): Content {
  const rows = results.flatMap((one) => {
    const sides = findSides(one);
    const notes = [one.model, one.reviewed && describeReview(one.reviewed)].map(note);
    return sides ? [[html`${oneLine(one.title, MAX_NAME_LENGTH)}${notes}`, ...sides]] : [];
  });
  return table('Expected and found', ['Example', 'Failed check', 'Expected', 'Found'], rows);
}

export const renderStep = ({ step, detail }: FailureExample): Content => [
  step && quoted(step.tool ?? STEP_WORDS[step.kind], toText(detail?.input) || step.summary),
  quoted('Result', toText(detail?.output)),
];

export function renderExample(example: FailureExample, cause: string): Content {
  const { title, model, sentence, reviewed, step, output, evidence } = example;
  const place = [oneLine(title, 100), model, step && `step ${step.number}`].filter(Boolean).join(' · ');
  const isAnswerShown = evidence?.groups.missed.checks.some((check) => describeSide(check, 'found', false) === output);
  return html`<p class="note">Example: ${place}</p>${sentence && sentence !== `${cause}.` && html`<p>${prose(sentence)}</p>`}
${reviewed && note(describeReview(reviewed))}${evidence && tabulateChecks(evidence)}${renderStep(example)}
${quoted('Expected', evidence?.expected ?? null)}${!isAnswerShown && quoted('Answer', output)}`;
}
