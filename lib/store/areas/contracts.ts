import { contractGrid, latestViolations } from '../read/contracts';
import { gateBaseline, gateCandidate, observedRuns } from '../read/gate';
import { setContracts } from '../write/recheck';

export const queries = { contractGrid, latestViolations, gateCandidate, gateBaseline, observedRuns };

export const edits = { setContracts };
