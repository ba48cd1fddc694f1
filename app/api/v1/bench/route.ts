import { route } from '@/app/_lib/route';
import { queries } from '@/lib/server/backend';

export const GET = route((params) =>
  queries().bench({ ...params.scope(), ...params.limits(), by: params.text('by') || undefined }),
);
