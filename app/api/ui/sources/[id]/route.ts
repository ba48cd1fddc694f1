import { route } from '@/app/_lib/route';
import { commands } from '@/lib/server/backend';

export const PUT = route<{ id: string }>((params, { id }) => commands().relabel(id, params.importOptions()));
