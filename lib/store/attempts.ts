// Loads a result's grades and combines them into an attempt.
import { and, eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import { type AttemptOf, buildAttempt, getArmBatchKey } from '../derive/attempt';
import type { OwnVerdict } from '../model/notes';
import { getOrAdd } from '../util/collections';
import { findConfig, loadConfigured } from './configured';
import { getOriginFields, isActiveCopy } from './copies';
import { type Db, oncePerDb } from './db';
import { type GradeRow, grades, ownVerdicts, results, type SourceRow, sources } from './schema';
import { selectValues } from './select';

export interface StoredGrade extends GradeRow, Pick<SourceRow, 'path' | 'importedAt' | 'options' | 'config'> {
  sourceUid: string;
  chosenGrader: string | null;
  own: OwnVerdict | null;
  author?: string | null;
}

const MAX_CACHED_ATTEMPTS = 1000;

/** A copy uses its original's source id and row, so that a manual verdict applies to both. */
const SOURCE_UID = sql<string>`coalesce(origin ->> 'id', sources.uid)`;
const ROW = sql<number>`coalesce(origin ->> 'place', grades.row)`;

const prepareGradeQuery = (where: SQL) =>
  oncePerDb((db) =>
    db
      .select({
        ...getTableColumns(grades),
        path: sources.path,
        importedAt: sources.importedAt,
        options: sources.options,
        sourceUid: SOURCE_UID,
        row: ROW,
        config: sources.config,
        own: { verdict: ownVerdicts.verdict, reason: ownVerdicts.reason, author: ownVerdicts.author },
      })
      .from(grades)
      .crossJoin(sources)
      .leftJoin(ownVerdicts, and(eq(ownVerdicts.sourceUid, SOURCE_UID), eq(ownVerdicts.row, ROW)))
      .where(and(where, eq(sources.id, grades.sourceId), eq(sources.state, 'ready'), isActiveCopy('grades')))
      .orderBy(sql`coalesce(origin ->> 'name', sources.name)`, SOURCE_UID, ROW)
      .prepare(),
  );

const bySeries = prepareGradeQuery(eq(grades.series, sql.placeholder('series')));
const byResult = prepareGradeQuery(eq(grades.resultId, sql.placeholder('id')));

/** Adds what a copy says of its original, and the grader that the grades' configuration chose. */
function complete(db: Db, rows: Omit<StoredGrade, 'chosenGrader'>[]): StoredGrade[] {
  const own = rows.map((row) => (row.origin ? { ...row, ...getOriginFields(row.origin, row.options) } : row));
  const graders = loadConfigured(db, 'graders', findConfig(own));
  return own.map((row) =>
    Object.assign(row, { chosenGrader: (Object.hasOwn(graders, row.suite) && graders[row.suite]) || null }),
  );
}

export const loadSeriesGrades = (db: Db, series: string): StoredGrade[] => complete(db, bySeries(db).all({ series }));

export const loadResultGrades = (db: Db, id: number): StoredGrade[] => complete(db, byResult(db).all({ id }));

export type Attempt = AttemptOf<StoredGrade>;

export const loadAttempt = (db: Db, id: number): Attempt | null => buildAttempt(loadResultGrades(db, id));

export type AttemptReader = (id: number) => Attempt | null;

/** As `loadAttempt`, for a caller that asks for each several times and changes no grade meanwhile. */
export function createAttemptReader(db: Db): AttemptReader {
  const known = new Map<number, Attempt | null>();
  return (id) => {
    if (known.size >= MAX_CACHED_ATTEMPTS) known.clear();
    return getOrAdd(known, id, () => loadAttempt(db, id));
  };
}

export const listResultsOfRun = (db: Db, runId: number): number[] =>
  selectValues(db, results.id, sql`from results where run_id = ${runId}`);

/** The results of an attempt's arm and batch that have its run, as when one session was graded on several cases. */
export function loadSiblingAttempts(db: Db, runId: number, attempt: Attempt): Attempt[] {
  const [own] = attempt.grades;
  return listResultsOfRun(db, runId)
    .flatMap((id) => (id === own.resultId ? attempt : (loadAttempt(db, id) ?? [])))
    .filter(({ grades: [grade] }) => getArmBatchKey(grade) === getArmBatchKey(own));
}
