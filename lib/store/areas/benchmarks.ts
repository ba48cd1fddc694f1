import { bench, listResults } from '../read/bench';
import { caseDetail, caseGrid } from '../read/cases';
import { compare } from '../read/comparison';
import { armBatches, trend } from '../read/trend';

export const queries = { bench, trend, armBatches, compare, caseGrid, caseDetail, listResults };

export const edits = {};
