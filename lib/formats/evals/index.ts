import type { Format } from '../format';

export const EVAL_FORMATS: Format[] = [];
