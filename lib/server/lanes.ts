// better-sqlite3 blocks, so operations run in worker threads: a pool for each lane.

import { AsyncLocalStorage } from 'node:async_hooks';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { Piscina } from 'piscina';
import { OPERATIONS_BY_NAME, type Operations } from '../operations';
import type { Operation } from '../operations/operation';
import { openChangeDetector } from '../store';
import { getErrorMessage, UserError } from '../util/errors';
import { findPackageRoot } from '../util/root';
import { Unavailable } from '../util/system-errors';
import { trackProgress } from './progress';
import { shareReads } from './shared-reads';

export interface Call {
  name: string;
  input: unknown;
  /** Set on a slow read, which reports its progress under it. */
  ticket?: number;
}

/** An answer travels serialised, so that it can be cached by size and no caller can alter another's. */
export type Reply = { bytes: Uint8Array } | { refusal: string; isTransient?: boolean };

/** Holds a signal that aborts when the client of the current request hangs up. */
export const requestSignal = new AsyncLocalStorage<AbortSignal>();

export function startLanes(
  database: string,
  { config = '', filename = join(findPackageRoot(), 'dist', 'worker.js') } = {},
) {
  const changes = openChangeDetector(database);
  const share = shareReads(changes.readVersion);
  const startPool = (minThreads: number, maxThreads = minThreads) =>
    new Piscina<Call, Reply>({
      filename,
      workerData: { database, config },
      minThreads,
      maxThreads,
      idleTimeout: Number.POSITIVE_INFINITY,
      stricterFIFO: true,
      // Waiting on atomics would block the timers by which the writer follows folders.
      atomics: 'disabled',
    }).on('error', console.error);
  // Piscina replaces a stopped worker at once only below the minimum. The writers take turns at SQLite's lock.
  const pools = { quick: startPool(1, 2), slow: startPool(3), write: startPool(1), long: startPool(0, 2) };

  async function send(pool: Piscina<Call, Reply>, call: Call, signal?: AbortSignal): Promise<Uint8Array> {
    const reply = await pool.run(call, { signal });
    if ('refusal' in reply) throw new (reply.isTransient ? Unavailable : UserError)(reply.refusal);
    return reply.bytes;
  }

  const reads = trackProgress();
  pools.slow.on('message', reads.record);

  // What is followed is known only to the writer's thread, so its replacement is told again.
  const watches = new Map<string, Call>();
  pools.write.on('workerCreate', () => {
    for (const call of watches.values())
      send(pools.write, call).catch((error: unknown) => console.error(`error: ${getErrorMessage(error)}`));
  });

  const queues = new Map<string, Promise<unknown>>();
  function sendInTurn(queue: string, call: Call): Promise<Uint8Array> {
    const sendNow = () => send(pools.long, call);
    const sent = queues.get(queue)?.then(sendNow, sendNow) ?? sendNow();
    queues.set(queue, sent);
    return sent;
  }

  async function ask({ lane, cache, isLong, queue }: Operation, call: Call): Promise<Uint8Array> {
    if (queue) return sendInTurn(queue, call);
    const key = JSON.stringify(call);
    if (lane === 'write') {
      const bytes = await send(isLong?.(call.input as Record<string, unknown>) ? pools.long : pools.write, call);
      if (call.name === 'watch') watches.set(key, call);
      return bytes;
    }
    // A quick read ends sooner than a stopped worker could be replaced.
    const run = (signal: AbortSignal) =>
      lane === 'slow'
        ? reads.follow((ticket) => send(pools.slow, { ...call, ticket }, signal))
        : send(pools.quick, call);
    return share({ key, isCached: cache === 'until-change', run }, requestSignal.getStore());
  }

  const calls = [...OPERATIONS_BY_NAME].map(([name, declared]) => [
    name,
    async (input: unknown) => deserialize(await ask(declared, { name, input })),
  ]);
  return {
    spoor: Object.fromEntries(calls) as Operations,
    listRunningReads: reads.list,
    async close() {
      await Promise.all(Object.values(pools).map((pool) => pool.destroy()));
      changes.close();
    },
  };
}
