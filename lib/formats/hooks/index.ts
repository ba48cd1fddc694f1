import type { Format } from '../format';
import { hookLog } from './hook-log';
import { toolAudit } from './tool-audit';

export const HOOK_FORMATS: Format[] = [hookLog, toolAudit];
