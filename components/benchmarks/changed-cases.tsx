import { getGain } from '@/lib/features/benchmarks/comparison';
import type { Comparison } from '@/lib/features/benchmarks/types/comparison';
import { distinct } from '@/lib/util/collections';
import { formatCount, plural } from '@/lib/util/numbers';
import { Panel, PanelNote } from '../ui/page';
import { PAGE_SIZE } from '../ui/pager';
import { url } from '../ui/urls';
import type { ComparisonView } from './links';
import { ChangesTable } from './paged-tables';
import { ShowAll } from './show-all';

interface ChangedCasesProps {
  comparison: Comparison;
  view: ComparisonView;
  listsAll: boolean;
}

export function ChangedCases({ comparison: { changes, baseline, candidate }, view, listsAll }: ChangedCasesProps) {
  const list = (title: string, sign: number) => {
    const own = changes.filter((change) => Math.sign(getGain(change)) === sign);
    const shown = listsAll ? own : own.slice(0, PAGE_SIZE);
    const allRows = url(`/api/ui/tables/${title.toLowerCase()}`, {
      baseline: baseline.filter,
      candidate: candidate.filter,
      cases: view.cases,
    });
    return (
      <Panel
        title={title}
        aside={plural(distinct(own.map((one) => `${one.suite}\n${one.case}`)).length, 'case')}
        allRows={allRows}
      >
        {own.length === 0 ? (
          <PanelNote>No case did {sign > 0 ? 'better' : 'worse'} in B.</PanelNote>
        ) : (
          <ChangesTable label={`${title} cases`} changes={shown} view={view} />
        )}
        {shown.length < own.length && <ShowAll>Show all {formatCount(own.length)}</ShowAll>}
      </Panel>
    );
  };
  return (
    <div className="grid items-start gap-5 lg:grid-cols-2">
      {list('Regressed', -1)}
      {list('Fixed', 1)}
    </div>
  );
}
