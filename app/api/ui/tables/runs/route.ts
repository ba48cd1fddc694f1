// Every row of the run list, in its order.
import { route } from '@/app/_lib/route';
import { viewer } from '@/app/_lib/viewer';
import { RUN_COLUMNS } from '@/components/runs/columns';
import { toTableRows } from '@/components/ui/table/columns';
import { spoor } from '@/lib/server/backend';

export const GET = route(async (params) => {
  const scope = { filter: params.text('filter') ?? '', timeZone: (await viewer()).timeZone };
  const { runs } = await spoor().listRuns({ ...scope, ...params.order(), limit: Number.MAX_SAFE_INTEGER });
  return toTableRows(RUN_COLUMNS, runs, { asText: params.flag('text') });
});
