import { contractGrid, latestViolations } from '../read/contracts';
import { setContracts } from '../write/recheck';

export const queries = { contractGrid, latestViolations };

export const edits = { setContracts };
