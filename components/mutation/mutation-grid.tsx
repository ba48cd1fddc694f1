'use client';

import { Check, CircleDashed, type LucideIcon, ShieldCheck, TriangleAlert, X } from 'lucide-react';
import type { MutantOutcome, MutationCell, MutationReport } from '@/lib/features/evals/mutation';
import { term } from '@/lib/filter/edit';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { ShortName } from '../ui/short-name';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { attemptsUrl } from './links';

/** A mutant, or the original prompt, which has no outcome. */
type Prompt = Pick<MutationReport, 'variant'> & Partial<Omit<MutantOutcome, 'variant'>>;

interface Look {
  icon: LucideIcon;
  tone: string;
  text: string;
}

export function MutationGrid({ report }: { report: MutationReport }) {
  const hrefOf = ({ variant }: Prompt, ...terms: string[]) => attemptsUrl(report, term('variant', variant), ...terms);
  const getName = ({ state, variant }: Prompt) => (state ? variant : 'Original');
  const caseColumn = ({ name, state }: MutationReport['cases'][number], index: number): Column<Prompt> => {
    const kills = ({ killers }: Prompt) => Boolean(killers?.includes(name));
    const getLook = (prompt: Prompt) =>
      getCellLook(prompt.cells?.[index], { kills: kills(prompt), isFlaky: !prompt.state && state === 'flaky' });
    return {
      name,
      className: 'border-l px-3',
      hasNameInHeader: true,
      header: () => <ShortName name={name} />,
      headerClass: 'max-w-44 align-bottom',
      cellClass: (prompt) => kills(prompt) && 'bg-accent-soft',
      value: (prompt) => getLook(prompt)?.text ?? 'not run',
      cell(prompt) {
        const look = getLook(prompt);
        if (!look) return <span className="text-muted">not run</span>;
        return (
          <Link href={hrefOf(prompt, term('case', name))} className="block hover:underline">
            <Marked {...look} />
          </Link>
        );
      },
    };
  };
  const columns: Column<Prompt>[] = [
    {
      name: 'Prompt',
      value: getName,
      isRowHeading: true,
      className: 'sticky left-0 z-10 bg-page',
      cellClass: 'max-w-md min-w-64 font-medium whitespace-normal',
      cell: (prompt) => (
        <>
          <Link href={hrefOf(prompt)}>{getName(prompt)}</Link>
          <span title={prompt.change} className="line-clamp-2 text-xs font-normal text-muted wrap-anywhere">
            {prompt.change}
          </span>
        </>
      ),
    },
    { name: 'Change', value: ({ change }) => change ?? null, isHidden: true },
    {
      name: 'Outcome',
      value: ({ state, isBenign }) => (state ? getOutcomeLook(state, isBenign).text : null),
      cell: ({ state, isBenign }) => state && <Marked {...getOutcomeLook(state, isBenign)} />,
    },
    ...report.cases.map(caseColumn),
  ];
  return (
    <DataTable<Prompt>
      label="Mutants against cases"
      columns={columns}
      rows={[{ variant: report.variant, cells: report.cases }, ...report.mutants]}
      getKey={({ variant }) => JSON.stringify(variant)}
      getRowProps={() => ({})}
      className="max-h-[36rem] rounded-b-lg"
    />
  );
}

const Marked = ({ icon: Icon, tone, text }: Look) => (
  <span className={cx('flex items-center gap-1.5 whitespace-nowrap tabular-nums', tone)}>
    <Icon aria-hidden className="size-3.5 shrink-0" />
    {text}
  </span>
);

/** Green marks the wanted outcome: a harmful mutant is killed, or a benign one survives. */
function getOutcomeLook(state: MutantOutcome['state'], isBenign = false): Look {
  const text = `${{ killed: 'Killed', survived: 'Survived', undecided: 'Undecided' }[state]}${isBenign ? ' · benign' : ''}`;
  if (state === 'undecided') return { icon: CircleDashed, tone: 'text-muted', text };
  const isAsHoped = (state === 'killed') !== isBenign;
  return isAsHoped ? { icon: ShieldCheck, tone: 'text-good', text } : { icon: TriangleAlert, tone: 'text-warn', text };
}

function getCellLook(
  cell: MutationCell | undefined,
  { kills, isFlaky }: Record<'kills' | 'isFlaky', boolean>,
): Look | null {
  if (!cell?.trials) return null;
  const { passed, graded } = cell;
  const counted = (word: string, count: number) => (graded > 1 ? `${word} ${count}/${graded}` : word);
  if (graded === 0) return { icon: CircleDashed, tone: 'text-muted', text: 'no grade' };
  if (kills) return { icon: X, tone: 'font-medium text-accent', text: counted('kills', graded - passed) };
  if (isFlaky) return { icon: TriangleAlert, tone: 'text-warn', text: counted('flaky', passed) };
  if (passed === graded) return { icon: Check, tone: 'text-muted', text: counted('passes', passed) };
  return { icon: X, tone: 'text-muted', text: counted('fails', graded - passed) };
}
