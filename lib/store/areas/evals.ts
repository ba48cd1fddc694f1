import {
  attemptsOfRows,
  finishedAttempts,
  getGradable,
  listAttempts,
  marksOfSeries,
  pastJudgements,
  suiteBatches,
} from '../read/gradable';
import { mutationReports } from '../read/mutation';

export const queries = {
  attemptsOfRows,
  finishedAttempts,
  getGradable,
  listAttempts,
  marksOfSeries,
  mutationReports,
  pastJudgements,
  suiteBatches,
};

export const edits = {};
