import { route } from '@/app/_lib/route';
import { queries } from '@/lib/server/backend';
import { permissionQuery } from '@/lib/server/permission-params';

export const GET = route((params) => queries().suggestPolicy(permissionQuery(params)));
