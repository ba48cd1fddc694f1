import { type SQL, sql } from 'drizzle-orm';

export const causeCondition = (_table: 'runs' | 'results', _field: 'cause' | 'sign', _ids: string[]): SQL => sql`0`;
