import { route } from '@/app/_lib/route';
import { queries } from '@/lib/server/backend';
import { compareQuery } from './query';

export const GET = route((params) => queries().compare(compareQuery(params)));
