// The entry point of the server's worker threads.
import { parentPort, workerData } from 'node:worker_threads';
import { commandsOn } from '../lib/server/commands';
import type { WorkerSetup } from '../lib/server/server';
import { answerCalls } from '../lib/server/threads';
import { openStore } from '../lib/store';

const { database, role }: WorkerSetup = workerData;
const store = await openStore(database);
if (parentPort) answerCalls(parentPort, role === 'queries' ? store : commandsOn(store));
