// The texts of a grade that a search looks at. The index and the snippets both come from this list.
import { GRADE_PART_WORDS as WORDS } from '../../features/runs/grade-parts';
import { collectJsonText } from '../../filter/search';
import type { Evidence } from '../../model/evidence';
import { flatMap } from '../../util/collections';
import { stripAnsi } from '../../util/text';
import { chooseChecks } from './evidence-limits';

/** A repository's test suite lists thousands of passing tests for every attempt. */
const MAX_SEARCHED_CHECKS = 1000;

export interface GradeText {
  /** What a snippet calls the place. */
  place: string;
  text: string;
}

type Said = Record<'case' | 'reason' | 'error' | 'answer', string | null>;

export function listGradeTexts(said: Said, { checks, artifacts, expected }: Evidence): GradeText[] {
  const texts: [place: string, text: string | null][] = [
    [WORDS.reason, said.reason],
    [WORDS.error, said.error],
    [WORDS.answer, said.answer],
    [WORDS.case, said.case],
    [WORDS.expected, expected],
    ...chooseChecks(checks, MAX_SEARCHED_CHECKS).map((check): [string, string] => [
      check.passed === false ? WORDS.failedCheck : WORDS.check,
      collectJsonText({ json: [check.name, check.message, check.expected, check.found, check.detail] }).join('\n'),
    ]),
    ...artifacts.map(({ name, text }): [string, string] => [name, text]),
  ];
  return flatMap(texts, ([place, text]) => (text ? [{ place, text: stripAnsi(text) }] : []));
}
