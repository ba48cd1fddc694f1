import { bench, listResults } from '../read/bench';

export const queries = { bench, listResults };

export const edits = {};
