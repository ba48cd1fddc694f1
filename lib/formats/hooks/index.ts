import type { Format } from '../format';

export const HOOK_FORMATS: Format[] = [];
