import type { ChangedCase } from '@/lib/features/benchmarks/types/comparison';
import { armName } from '@/lib/features/words';
import { Link } from '../ui/link';
import { StatusLabel } from '../ui/status';
import { type Column, hideName } from '../ui/table/columns';
import { url } from '../ui/urls';
import { ArmLabel } from './arm-label';
import { type ComparisonView, comparedCaseUrl } from './links';

const sideColumns = (name: string, side: 'baseline' | 'candidate'): Column<ChangedCase>[] => [
  {
    name,
    cellClass: 'tabular-nums',
    cell: ({ [side]: { passed, trials } }) =>
      trials === 1 ? <StatusLabel status={passed ? 'passed' : 'failed'} /> : `${passed} of ${trials}`,
  },
  { name: `${name} passed`, value: (change) => change[side].passed, isHidden: true },
  { name: `${name} trials`, value: (change) => change[side].trials, isHidden: true },
];

const ARM: Column<ChangedCase> = {
  name: 'Arm',
  value: ({ arm }) => arm && armName(arm),
  cell: ({ arm }) => arm && <ArmLabel arm={arm} />,
  cellClass: 'max-w-40',
};

export const listChangeColumns = (changes: ChangedCase[], view: ComparisonView): Column<ChangedCase>[] => [
  {
    name: 'Case',
    value: (change) => change.case,
    isName: true,
    href: (change) => comparedCaseUrl(view, change.case, change.arm),
    isRowHeading: true,
    headerClass: 'w-full',
    cellClass: 'max-w-0 min-w-40 font-medium',
  },
  ...(changes.some(({ arm }) => arm) ? [ARM] : []),
  ...sideColumns('A', 'baseline'),
  ...sideColumns('B', 'candidate'),
  {
    name: 'Evidence',
    header: hideName,
    cell({ arm, case: name, baseline: a, candidate: b }) {
      const runs = a.runId && b.runId && url('/runs/compare', { a: a.runId, b: b.runId });
      const text = runs ? 'Side by side' : 'Outputs';
      return (
        <Link href={runs || comparedCaseUrl(view, name, arm)} aria-label={`${text}: ${name}`} className="link-accent">
          {text}
        </Link>
      );
    },
  },
];
