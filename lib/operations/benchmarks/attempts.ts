import { combineGrades } from '../../features/benchmarks/grades';
import type { Attempt } from '../../features/benchmarks/types/leaderboard';
import type { Db } from '../../store/db';
import { selectCounted } from '../../store/read/counted';
import { loadResultFigures } from '../../store/read/result-figures';
import type { Condition } from '../../store/select';
import { buildSelection, type Scope } from '../../store/selection';

/** In no order. */
export const loadAttempts = (db: Db, where: Condition): readonly Attempt[] =>
  loadResultFigures(db, where, ({ result, grades }) => Object.assign(result, combineGrades(grades, result.verdict)));

export const loadCountedAttempts = (db: Db, scope: Scope) =>
  loadAttempts(db, selectCounted(db, buildSelection(db, scope)));
