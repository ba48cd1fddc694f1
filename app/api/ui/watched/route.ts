import { route } from '@/app/_lib/route';
import { commands } from '@/lib/server/backend';

export const GET = route(() => commands().watched());
