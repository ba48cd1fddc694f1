// Every row of a table that its page shows only a part of.
import { route } from '@/app/_lib/route';
import { viewer } from '@/app/_lib/viewer';
import { listCaseColumns } from '@/components/benchmarks/case-marks';
import { listChangeColumns } from '@/components/benchmarks/change-columns';
import { listResultColumns } from '@/components/benchmarks/result-columns';
import { toTableRows } from '@/components/ui/table/columns';
import { listPlaceColumns } from '@/components/usage/cost/place-columns';
import { getGain } from '@/lib/features/benchmarks/comparison';
import { narrow, term } from '@/lib/filter/edit';
import { readInput, spoor } from '@/lib/server/backend';

export const GET = route<{ table: string }>(async (params, { table }) => {
  const scope = { filter: params.text('filter') ?? '', timeZone: (await viewer()).timeZone };
  const form = { asText: params.flag('text') };
  if (table === 'results') {
    const asked = readInput('listResults', params.search);
    const page = await spoor().listResults({ ...asked, ...scope, limit: Number.MAX_SAFE_INTEGER });
    return toTableRows(listResultColumns(page.results, scope), page.results, form);
  }
  if (table === 'cost-runs') {
    const asked = readInput('listCostRuns', params.search);
    const page = await spoor().listCostRuns({ ...asked, ...scope, limit: Number.MAX_SAFE_INTEGER });
    return toTableRows(listPlaceColumns(page), page.runs, form);
  }
  if (table === 'cases') {
    const { suite = '', view } = readInput('getCaseGrid', params.search);
    const filter = narrow(scope.filter, term('suite', suite));
    const { arms, rows } = await spoor().getCaseGrid({ ...scope, filter, suite, view });
    return toTableRows(listCaseColumns({ suite, filter, arms }), rows, form);
  }
  if (table !== 'fixed' && table !== 'regressed') return null;
  const { changes, baseline, candidate } = await spoor().compare({ ...readInput('compare', params.search), ...scope });
  const own = changes.filter((change) => getGain(change) > 0 === (table === 'fixed'));
  const view = { suite: own[0]?.suite ?? '', filter: '', baseline: baseline.filter, candidate: candidate.filter };
  return toTableRows(listChangeColumns(own, view), own, form);
});
