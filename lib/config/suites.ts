import { z } from 'zod';

export const suitesSchema = z.record(z.string(), z.unknown());

export type Suites = z.infer<typeof suitesSchema>;
