// Combines the grades of one trial into an attempt.
import { sortByGrading } from '../features/evals/regrading';
import type { Evidence } from '../model/evidence';
import { type Labels, overlayLabels } from '../model/labels';
import type { OwnVerdict } from '../model/notes';
import { PERSON_GRADER } from '../model/result';
import type { ImportOptions } from '../model/source';
import { pickTokens, type Tokens, totalTokens, UNKNOWN_TOKENS } from '../model/tokens';
import { isPresent } from '../util/collections';
import { sortByPrecedence } from './assemble/attempts';
import type { GradeFields } from './packing/grades';

/** A stored grade, with what its source, the user and the configuration say about it. */
export interface FiledGrade extends GradeFields {
  id: number;
  importedAt: number;
  options: ImportOptions;
  chosenGrader: string | null;
  own: OwnVerdict | null;
  /** Only on a person's verdict: the name that they gave. */
  author?: string | null;
}

export interface AttemptOf<G> {
  /** The deciding grade first. */
  grades: [G, ...G[]];
  stated: Labels;
  sessionId: string | null;
  trajectory: string | null;
  startedAt: number | null;
  latencyMs: number | null;
  costUsd: number | null;
  tokens: Tokens;
  metadata: Record<string, string> | null;
}

export type Attempt = AttemptOf<FiledGrade>;

/** Grades of one attempt describe the same run, so each figure is taken once, from the first that has it. */
export function buildAttempt<G extends FiledGrade>(unordered: G[]): AttemptOf<G> | null {
  const [deciding, ...others] = sortByPrecedence(sortByGrading(unordered.filter(({ isDeleted }) => !isDeleted)));
  if (!deciding) return null;
  const own = [deciding, ...others].find((grade) => grade.own)?.own;
  // A manual override changes only the verdict; the score, answer and usage still come from the grader.
  const all: [G, ...G[]] = own
    ? [{ ...deciding, ...own, grader: PERSON_GRADER, error: null, details: null }, deciding, ...others]
    : [deciding, ...others];
  const first = <T>(pick: (grade: G) => T | null): T | null => all.map(pick).find(isPresent) ?? null;
  return {
    grades: all,
    stated: all.map(({ stated }): Labels => stated).reduceRight(overlayLabels, {}),
    sessionId: first(({ sessionId }) => sessionId),
    trajectory: first(({ trajectory }) => trajectory),
    startedAt: first(({ startedAt }) => startedAt),
    latencyMs: first(({ latencyMs }) => latencyMs),
    costUsd: first(({ costUsd }) => costUsd),
    tokens: first((grade) => (totalTokens(grade) === null ? null : pickTokens(grade))) ?? UNKNOWN_TOKENS,
    metadata: all.some(({ metadata }) => metadata)
      ? Object.assign({}, ...all.map(({ metadata }) => metadata).reverse())
      : null,
  };
}

/** The labels that a result and its run share: flags first, then the files, the result's before the run's; then fallbacks. */
export function resolveLabels({ stated, grades: [grade] }: Attempt, run: { stated: Labels; flagged: Labels } | null) {
  const labels = [grade.options.labels, run?.flagged ?? {}, stated, run?.stated ?? {}].reduceRight(overlayLabels, {});
  return {
    suite: labels.suite ?? grade.suite,
    case: grade.stated.case,
    model: labels.model ?? grade.model,
    modelIsGuess: !labels.model,
    variant: labels.variant ?? null,
    batch: labels.batch ?? grade.batch,
    tags: labels.tags ?? [],
  };
}

export const getArmBatchKey = ({ suite, model, stated, batch }: FiledGrade) =>
  JSON.stringify([suite, model, stated.variant, batch]);

/** The checks are those of the first grade that has any, since the deciding grade comes first. */
export function mergeEvidence<G extends { id: number }>(grades: G[], load: (grade: G) => Evidence): Evidence {
  // A person's verdict repeats the grade that it overrules.
  const all = [...new Map(grades.map((grade) => [grade.id, grade])).values()].map((one) => load(one));
  return {
    checks: all.find(({ checks }) => checks.length)?.checks ?? [],
    artifacts: all.flatMap(({ artifacts }) => artifacts),
    expected: all.find(({ expected }) => expected !== null)?.expected ?? null,
  };
}
