import { mutationReports } from '../read/mutation';

export const queries = { mutationReports };

export const edits = {};
