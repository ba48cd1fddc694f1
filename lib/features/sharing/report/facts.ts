// What a report is written from.

import type { NightChanges } from '../../benchmarks/night-changes';
import type { Bench, Coverage } from '../../benchmarks/types/leaderboard';
import type { ContractGrid, RunViolation } from '../../contracts/grid';
import type {
  FailureExample,
  FailureGroup,
  FailureSummary,
  GroupDetail,
  RecurringError,
  Suspects,
} from '../../failures/types';
import { splitByFault } from '../../failures/words';
import type { CallList, PermissionMatrix, PolicyCoverage } from '../../permissions/types';
import type { RunSummary } from '../../runs/types';
import type { Usage } from '../../usage/spend';
import type { Stats } from '../../usage/totals';
import type { ReportNote } from './choices';
import type { ReportedHabits } from './habits';

export interface ReportFacts {
  filter: string;
  hasSample: boolean;
  stats: Stats;
  failures: FailureSummary;
  /** The groups that get an example. `samples` are results with no run, of different cases. */
  details: { id: string; detail: GroupDetail | null; samples: FailureExample[] }[];
  /** The author chose those groups, so no other is named. */
  hasChosenGroups: boolean;
  summary: string;
  notes: (ReportNote & { example: FailureExample | null })[];
  /** How many were chosen. */
  noteCount: number;
  suspects: Suspects;
  recurring: RecurringError[];
  bench: Bench;
  benchCoverage: Coverage[];
  habits: ReportedHabits[];
  changes: NightChanges;
  matrix: PermissionMatrix;
  coverage: PolicyCoverage | null;
  denied: CallList | null;
  contracts: ContractGrid;
  violations: RunViolation[];
  usage: Usage;
  dearest: RunSummary[];
}

const MAX_EXAMPLES = 12;
const MAX_GROUPS_OF_A_KIND = 5;

/** The largest first. A general group comes last in its kind, but may be the largest of all. */
export const pickLargest = (groups: FailureGroup[]): FailureGroup[] =>
  groups.toSorted((a, b) => b.count - a.count).slice(0, MAX_GROUPS_OF_A_KIND);

/** Each kind's largest group before any kind's second, so that one large kind does not take every example. */
export function pickExamples(failures: FailureSummary): FailureGroup[] {
  return splitByFault(failures)
    .flatMap(({ branches }) => branches)
    .flatMap(({ groups }) => pickLargest(groups).map((group, rank) => ({ group, rank })))
    .sort((a, b) => a.rank - b.rank || b.group.count - a.group.count)
    .slice(0, MAX_EXAMPLES)
    .map(({ group }) => group);
}
