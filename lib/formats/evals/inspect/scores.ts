import { isPresent } from '../../../model/collections';
import { type Grade, verdictOfScore } from '../../../model/result';
import { asFields, asList, asText, type Fields, isFields } from '../../text/fields';
import { asNumber } from '../grade';

const WORDS = new Map(Object.entries({ c: 1, i: 0, p: 0.5, n: 0, yes: 1, no: 0, true: 1, false: 0 }));

/** Inspect's own reading of a score, except that what it can't read is unknown here, not 0. */
function numberOf(value: unknown): number | null {
  const isWord = typeof value === 'string' || typeof value === 'boolean';
  return (isWord ? WORDS.get(String(value).trim().toLowerCase()) : null) ?? asNumber(value);
}

export type Scoring = Pick<Grade, 'grader' | 'verdict' | 'score' | 'scores' | 'reason' | 'details'>;

/** What each scorer made of a sample. `judges` are the scorers that were seen to call a model. */
export function scoringsOf(sample: Fields, judges: Set<string>, threshold: number | undefined): Scoring[] {
  // Logs of version 1 have one score, with no name.
  const given = isFields(sample.scores) ? sample.scores : isFields(sample.score) ? { score: sample.score } : {};
  return Object.entries(given).map(([grader, entry]) => {
    const { value, explanation, answer, metadata } = asFields(entry);
    const parts = Object.entries(asFields(value)).map(([name, part]) => ({ name, score: numberOf(part) }));
    const known = parts.map(({ score }) => score).filter(isPresent);
    const score = numberOf(value) ?? known[0] ?? null;
    const isUnreadable = score === null && isPresent(value) && !isFields(value);
    const isModelGraded = judges.has(grader) || asList(asFields(metadata).grading).length > 0;
    const named = [
      { name: grader, score: numberOf(value) },
      ...parts.map((p) => ({ ...p, name: `${grader}.${p.name}` })),
    ];
    const verdict = score === null ? 'unscored' : verdictOfScore(score, threshold);
    // Matching scorers give the model's whole answer as their explanation, which explains nothing.
    const isEcho = explanation === answer || explanation === asFields(sample.output).completion;
    const stated = isEcho ? null : asText(explanation);
    const reason = stated ?? (verdict === 'failed' ? mismatchOf(sample.target, answer) : null);
    return {
      grader,
      verdict,
      score,
      scores: Object.fromEntries(named.flatMap((one) => (one.score === null ? [] : [[one.name, one.score]]))),
      reason: isUnreadable ? [`The score is ${JSON.stringify(value)}`, reason].filter(Boolean).join('. ') : reason,
      details:
        parts.length || isModelGraded
          ? { ...(parts.length && { criteria: parts }), ...(isModelGraded && { isModelGraded }) }
          : undefined,
    };
  });
}

function mismatchOf(target: unknown, answer: unknown): string | null {
  const wanted = [target].flat().flatMap((one) => asText(one)?.trim() || []);
  if (!wanted.length) return null;
  const expected = `Expected ${wanted.map((one) => `"${one}"`).join(' or ')}`;
  return asText(answer) ? `${expected}, got "${String(answer).trim()}"` : expected;
}

const headlineOf = ({ results }: Fields): Fields => asFields(asList(asFields(results).scores)[0] ?? results);

/** The scorer that the task lists first, which gives the verdict whatever the order of a sample's keys. */
export const mainScorer = (header: Fields): unknown =>
  headlineOf(header).scorer ?? headlineOf(header).name ?? asFields(asList(asFields(header.eval).scorers)[0]).name;

/** The header's headline figure for its first scorer, from 0 to 1. */
export function statedRate(header: Fields): { name: string; rate: number } | null {
  const metrics = asFields(headlineOf(header).metrics);
  const name = ['accuracy', 'mean'].find((one) => one in metrics);
  const value = name ? numberOf(asFields(metrics[name]).value) : null;
  if (!name || value === null) return null;
  // The R port writes accuracy as a percentage.
  const rate = name === 'accuracy' && value > 1 ? value / 100 : value;
  return rate >= 0 && rate <= 1 ? { name, rate } : null;
}
