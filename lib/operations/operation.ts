import type { z } from 'zod';
import { type Db, read } from '../store/db';
import { UserError } from '../util/errors';

/** Each lane has its own threads in the server, so a quick read never waits for a slow one or for a write. */
export type Lane = 'quick' | 'slow' | 'write';

/** One question or change. Pages, routes and commands all reach the store through these. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Answer = unknown> {
  summary: string;
  /** Where the server offers it as JSON, such as `GET /api/v1/runs/{id}`. */
  route?: `${'GET' | 'POST' | 'PUT' | 'DELETE'} /api/${string}`;
  input: Input;
  lane: Lane;
  /** For a write that may take long. Those have threads of their own, so that short ones need not wait for them. */
  isLong?(input: z.input<Input>): boolean;
  /** Long writes that name the same queue run one after another, in the order in which they were asked for. */
  queue?: string;
  /** `until-change` keeps an answer until any process changes the store. */
  cache: 'until-change' | 'none';
  run(db: Db, input: z.output<Input>): Answer;
}

/** A question that scans the store, and whose answer is worth keeping. */
export const SCAN = { lane: 'slow', cache: 'until-change' } as const;

/** A change to the store. */
export const WRITE = { lane: 'write', cache: 'none' } as const;

export const operation = <Input extends z.ZodObject, Answer>(declared: Operation<Input, Answer>) => declared;

export function parseInput<Input extends z.ZodObject>(schema: Input, input: unknown): z.output<Input> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UserError(`${issue?.path.join('.') || 'The input'}: ${issue?.message}`);
}

/** A read runs on one snapshot. A write takes the lock itself. */
export async function runOperation(db: Db, { input, lane, run }: Operation, given: unknown = {}): Promise<unknown> {
  const parsed = parseInput(input, given);
  return lane === 'write' ? run(db, parsed) : read(db, () => run(db, parsed));
}
