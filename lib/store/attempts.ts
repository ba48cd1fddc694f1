// A result's grades, and what they say together.
import { and, eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import { byAuthority } from '../assemble/attempts';
import { isPresent } from '../model/collections';
import { type Labels, overlayLabels } from '../model/labels';
import { type Tokens, totalTokens, UNKNOWN_TOKENS } from '../model/tokens';
import { tokensOfRow } from './codec';
import { type Db, once } from './db';
import { type GradeRow, grades, sources } from './schema';

export type StoredGrade = GradeRow & { path: string; importedAt: number };

const readyGrades = (where: SQL) =>
  once((db) =>
    db
      .select({ ...getTableColumns(grades), path: sources.path, importedAt: sources.importedAt })
      .from(grades)
      .crossJoin(sources)
      .where(and(where, eq(sources.id, grades.sourceId), eq(sources.state, 'ready')))
      .orderBy(sources.name, sources.uid, grades.row)
      .prepare(),
  );

const bySeries = readyGrades(eq(grades.series, sql.placeholder('series')));
const byResult = readyGrades(eq(grades.resultId, sql.placeholder('id')));

export const gradesOfSeries = (db: Db, series: string): StoredGrade[] => bySeries(db).all({ series });

export interface Attempt {
  /** The deciding grade first. */
  grades: [StoredGrade, ...StoredGrade[]];
  stated: Labels;
  sessionId: string | null;
  trajectory: string | null;
  startedAt: number | null;
  latencyMs: number | null;
  costUsd: number | null;
  tokens: Tokens;
}

/** Grades of one attempt describe the same run, so each figure is taken once, from the first that has it. */
export function attemptOf(unordered: StoredGrade[]): Attempt | null {
  const [deciding, ...others] = byAuthority(unordered);
  if (!deciding) return null;
  const all: Attempt['grades'] = [deciding, ...others];
  const first = <T>(pick: (grade: StoredGrade) => T | null): T | null => all.map(pick).find(isPresent) ?? null;
  return {
    grades: all,
    stated: all.map(({ stated }): Labels => stated).reduceRight(overlayLabels, {}),
    sessionId: first(({ sessionId }) => sessionId),
    trajectory: first(({ trajectory }) => trajectory),
    startedAt: first(({ startedAt }) => startedAt),
    latencyMs: first(({ latencyMs }) => latencyMs),
    costUsd: first(({ costUsd }) => costUsd),
    tokens: first((grade) => (totalTokens(grade) === null ? null : tokensOfRow(grade))) ?? UNKNOWN_TOKENS,
  };
}

export const loadAttempt = (db: Db, id: number): Attempt | null => attemptOf(byResult(db).all({ id }));

/** The labels that a result and its run share: what the result states, else the run, else the result's fallbacks. */
export function sharedLabels({ stated, grades: [grade] }: Attempt, run: Labels = {}) {
  const model = stated.model ?? run.model;
  return {
    suite: stated.suite ?? run.suite ?? grade.suite,
    case: grade.stated.case,
    model: model ?? grade.model,
    modelIsGuess: !model,
    variant: stated.variant ?? run.variant ?? null,
    batch: stated.batch ?? run.batch ?? grade.batch,
    tags: overlayLabels(stated, run).tags ?? [],
  };
}
