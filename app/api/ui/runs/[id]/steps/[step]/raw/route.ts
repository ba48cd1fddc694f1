import { route } from '@/app/_lib/route';
import { queries } from '@/lib/server/backend';

export const GET = route<{ id: string; step: string }>((_, { id, step }) => queries().getRawStep(id, step));
