import { CaseScreen } from '@/components/benchmarks/case-screen';
import { ComparedCaseScreen } from '@/components/benchmarks/compared-case-screen';
import { PAGE_SIZE } from '@/components/ui/pager';
import { readInput, spoor } from '@/lib/server/backend';
import { UserError } from '@/lib/util/errors';
import { suiteScreen, toSideFilter } from '../../suite-route';

export const metadata = { title: 'Case' };

export default suiteScreen(async ({ params, view, scope }) => {
  const { name, offset = 0 } = readInput('getCase', params.search);
  if (!name) throw new UserError('This address names no case. Choose one from the Cases tab of its suite.');
  const { baseline, candidate, cases } = readInput('compare', params.search);
  if (baseline && candidate) {
    const sides = await spoor().compareCase({
      baseline: toSideFilter({ view, scope }, baseline),
      candidate: toSideFilter({ view, scope }, candidate),
      ...{ name, offset, limit: PAGE_SIZE, timeZone: scope.timeZone },
    });
    return (
      <ComparedCaseScreen view={{ ...view, baseline, candidate, cases }} name={name} sides={sides} offset={offset} />
    );
  }
  const detail = await spoor().getCase({ ...scope, name, offset, limit: PAGE_SIZE });
  return <CaseScreen {...view} name={name} detail={detail} offset={offset} />;
});
