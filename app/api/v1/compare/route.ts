import { route } from '@/app/_lib/route';
import { CASE_COUNT } from '@/lib/model/comparison';
import { UserError } from '@/lib/model/errors';
import { queries } from '@/lib/server/backend';

export const GET = route(async (params) => {
  const [baseline, candidate] = [params.text('baseline'), params.text('candidate')];
  if (baseline === undefined || candidate === undefined)
    throw new UserError('Give two filters, such as ?baseline=model:a&candidate=model:b.');
  return queries().compare({ ...params.scope(), baseline, candidate, cases: params.number('cases', CASE_COUNT) });
});
