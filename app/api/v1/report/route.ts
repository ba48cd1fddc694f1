import { attachment } from '@/app/_lib/attachment';
import { route } from '@/app/_lib/route';
import { queries } from '@/lib/server/backend';
import { makeReport } from '@/lib/sharing/report/report';

export const GET = route(async (params) => {
  const { html } = await makeReport(queries(), {
    ...params.scope(),
    title: params.text('title'),
    policy: params.text('policy'),
    mask: !params.flag('no-mask'),
  });
  return attachment('spoor-report.html', 'text/html', html);
});
