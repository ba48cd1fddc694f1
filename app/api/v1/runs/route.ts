import { route } from '@/app/_lib/route';
import { queries } from '@/lib/server/backend';

export const GET = route((params) =>
  queries().listRuns({ ...params.scope(), ...params.order(), ...params.cursors(), limit: params.paging().limit }),
);
