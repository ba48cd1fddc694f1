import type { Grade } from '../../model/result';
import { oneLine } from '../../model/text';
import { UNKNOWN_TOKENS } from '../../model/tokens';
import { asFields } from '../text/fields';

/** The rest of a longer text stays in the kept source. */
export const LONGEST_TEXT = 64_000;
const MOST_FACTS = 30;
const LONGEST_FACT = 200;

const clipped = (text: string | null = null): string | null => text?.slice(0, LONGEST_TEXT).toWellFormed() || null;

/** A grade in which all that is not given is unknown. */
export function newGrade(given: Pick<Grade, 'line' | 'labels' | 'grader' | 'verdict'> & Partial<Grade>): Grade {
  return {
    score: null,
    scores: {},
    latencyMs: null,
    costUsd: null,
    tokens: UNKNOWN_TOKENS,
    startedAt: null,
    sessionId: null,
    trajectory: null,
    ...given,
    reason: clipped(given.reason),
    output: clipped(given.output),
    error: clipped(given.error),
  };
}

/** The short, plain values of an object: those that results can be sliced by. */
export function caseMetadata(source: unknown): Record<string, string> | undefined {
  const facts = Object.entries(asFields(source)).flatMap(([name, value]) => {
    const text = ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
    return text && text.length <= LONGEST_FACT ? [[oneLine(name), oneLine(text)]] : [];
  });
  return facts.length ? Object.fromEntries(facts.slice(0, MOST_FACTS)) : undefined;
}
