import { compareRuns } from '../read/compare-runs';
import { exampleAt, failureGroup } from '../read/failure-group';
import { failureGroups, failureReport, recurringErrors } from '../read/failures';
import { overview } from '../read/overview';
import { labelGroup } from '../write/group-labels';

export const queries = {
  overview,
  failureGroups,
  failureGroup,
  failureReport,
  recurringErrors,
  exampleAt,
  compareRuns,
};

export const edits = { labelGroup };
