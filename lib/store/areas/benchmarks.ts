import { bench, listResults } from '../read/bench';
import { compare } from '../read/comparison';
import { armBatches, trend } from '../read/trend';

export const queries = { bench, trend, armBatches, compare, listResults };

export const edits = {};
