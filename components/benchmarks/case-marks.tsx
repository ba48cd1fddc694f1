import type { CaseGrid, GridRow, TrialVerdict } from '@/lib/features/benchmarks/types/cases';
import type { ArmId } from '@/lib/features/benchmarks/types/leaderboard';
import { armName } from '@/lib/features/words';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import type { Column } from '../ui/table/columns';
import { ArmLabel } from './arm-label';
import { armAnchor, armFilter, caseUrl, tabUrl } from './links';
import type { SuiteView } from './suite-page';

const LOOKS: Record<TrialVerdict['verdict'], [sign: string, word: string, tone: string]> = {
  passed: ['✓', 'passed', 'bg-good-soft text-good'],
  failed: ['✕', 'failed', 'bg-bad text-page'],
  errored: ['!', 'errored', 'bg-warn-soft text-warn'],
  unlisted: ['✕', 'not listed, so failed', 'bg-bad-soft text-bad'],
  skipped: ['–', 'skipped', 'bg-hover text-muted'],
  unscored: ['?', 'unscored', 'bg-hover text-muted'],
};
const GRADER_BORDERS = { person: 'border-b-2 border-ink', model: 'border-b-2 border-dotted border-edge' };
const MAX_MARKS = 10;
/** With more arms than this, their names are written vertically. */
const MAX_HORIZONTAL_NAMES = 6;

function VerdictSymbol({ verdict, by }: TrialVerdict) {
  const [sign, , tone] = LOOKS[verdict];
  return (
    <span
      className={cx(
        'size-4 shrink-0 rounded-[3px] text-center text-[11px] leading-4 font-semibold',
        tone,
        by && GRADER_BORDERS[by],
      )}
    >
      {sign}
    </span>
  );
}

const describeMark = ({ verdict, by }: TrialVerdict) => LOOKS[verdict][1] + (by ? ` (by a ${by})` : '');

export function MarkLegend({ rows }: { rows: GridRow[] }) {
  const marks = rows.flatMap(({ cells }) => cells.flat());
  const kinds = new Map(marks.map((mark) => [describeMark(mark), mark]));
  const order = Object.keys(LOOKS);
  return [...kinds.values()]
    .sort((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict))
    .map((mark) => (
      <span key={describeMark(mark)} className="flex items-center gap-1">
        <VerdictSymbol {...mark} />
        {describeMark(mark)}
      </span>
    ));
}

export function listCaseColumns({ suite, filter, arms }: SuiteView & Pick<CaseGrid, 'arms'>): Column<GridRow>[] {
  const isDense = arms.length > MAX_HORIZONTAL_NAMES;
  const href = (row: GridRow) => caseUrl(suite, row.case, filter);
  const armColumn = (arm: ArmId, index: number): Column<GridRow> => ({
    name: armName(arm),
    className: isDense && 'px-1',
    value: ({ cells }) =>
      cells[index]?.map(({ verdict, by }) => (by ? `${verdict} (by a ${by})` : verdict)).join(' ') ?? null,
    cell: (row) => <Cell marks={row.cells[index] ?? []} arm={arm} href={href(row)} />,
    header: () => (
      <Link
        href={tabUrl(suite, 'results', { filter, show: armFilter(arm) })}
        className={cx(
          'link block text-ink',
          isDense ? 'max-h-60 rotate-180 overflow-hidden [writing-mode:vertical-rl]' : 'max-w-16 sm:max-w-56',
        )}
      >
        <ArmLabel arm={arm} />
      </Link>
    ),
  });
  return [
    {
      name: 'Case',
      value: (row) => row.case,
      isName: true,
      href,
      isRowHeading: true,
      className: 'sticky left-0 z-10 bg-page',
      cellClass: cx('font-medium group-hover:bg-panel', 'max-w-[50vw] sm:max-w-[40vw]', isDense && 'md:max-w-72'),
    },
    {
      name: 'Passed',
      value: (row) => row.passed,
      cell: (row) => (row.graded ? `${row.passed} of ${row.graded}` : ''),
      isNumber: true,
      className: 'max-sm:hidden',
      cellClass: 'text-muted',
    },
    { name: 'Graded', value: (row) => row.graded, isHidden: true },
    ...arms.map(armColumn),
  ];
}

function Cell({ marks, arm, href }: { marks: TrialVerdict[]; arm: ArmId; href: string }) {
  if (marks.length === 0) return null;
  const passed = `${marks.filter(({ verdict }) => verdict === 'passed').length} of ${marks.length}`;
  const isMany = marks.length > MAX_MARKS;
  return (
    <a
      href={`${href}#${armAnchor(arm)}`}
      tabIndex={-1}
      title={`${armName(arm)}: ${isMany ? `${passed} passed` : marks.map(describeMark).join(', ')}`}
      className="flex gap-0.5 text-xs tabular-nums"
    >
      {/* biome-ignore lint/suspicious/noArrayIndexKey: a trial has no other name here */}
      {isMany ? passed : marks.map((mark, trial) => <VerdictSymbol key={trial} {...mark} />)}
    </a>
  );
}
