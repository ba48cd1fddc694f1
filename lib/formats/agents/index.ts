import type { Format } from '../format';

export const AGENT_FORMATS: Format[] = [];
