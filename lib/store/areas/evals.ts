import { followersOf, optionsToFollow } from '../read/followers';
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
import { getRunRecords } from '../read/run-records';

export const queries = {
  followersOf,
  optionsToFollow,
  attemptsOfRows,
  finishedAttempts,
  getGradable,
  listAttempts,
  getRunRecords,
  marksOfSeries,
  mutationReports,
  pastJudgements,
  suiteBatches,
};

export const edits = {};
