import { deletePolicy, hasRecordedPolicies, listPolicies, savePolicy } from '../policies';
import { permissionMatrix } from '../read/permissions';
import {
  permissionCalls,
  permissionReport,
  policyCoverage,
  policyWhatIf,
  replayPolicy,
  suggestPolicy,
} from '../read/replay';

export const queries = {
  permissionMatrix,
  permissionCalls,
  permissionReport,
  policyCoverage,
  replayPolicy,
  policyWhatIf,
  suggestPolicy,
  listPolicies,
  hasRecordedPolicies,
};

export const edits = { savePolicy, deletePolicy };
