import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { OPERATIONS } from '../operations';
import { readParameters } from '../operations/parameters';
import { getErrorCode, getErrorMessage, UserError } from '../util/errors';
import { findPackageRoot } from '../util/root';
import type { AccessTokens } from './access';
import { admit } from './admit';
import { answerRoute } from './api';
import { provideBackend } from './backend';
import { securityHeaders } from './guard';
import { requestSignal, startLanes } from './lanes';
import { loadNext } from './next-app';

export interface ServerOptions {
  database: string;
  /** The configuration file that uploads and followed files are imported under. */
  config: string;
  host: string;
  /** Tried in turn until one is free. */
  ports: number[];
  tokens: AccessTokens | null;
  /** The address of a warehouse that the Explore page may read. */
  warehouse?: string | null;
  isDevelopment: boolean;
}

export async function startServer(options: ServerOptions) {
  const { database, config, host, ports, tokens, warehouse, isDevelopment } = options;
  const root = findPackageRoot();
  const next = loadNext(root, isDevelopment);
  // A large upload may take longer than Node's default limit.
  const server = createServer({ requestTimeout: 0 });
  const port = await listen(server, host, ports);
  const lanes = startLanes(database, { config });
  const { spoor } = lanes;
  let pushFault: string | null = null;
  provideBackend({
    spoor,
    readInput: (name, search) => readParameters(OPERATIONS[name].input, search),
    answer: (request) => answerRoute(spoor, request),
    listRunningReads: lanes.listRunningReads,
    isShared: tokens !== null,
    warehouse: warehouse ? (await import('./warehouse')).openWarehouseReads(warehouse, spoor) : undefined,
    getPushFault: () => pushFault,
  });
  const app = next({ dir: root, dev: isDevelopment, hostname: host, port, quiet: true });
  const ready = quietly(() => app.prepare());
  const handle: RequestListener = async (request, response) => {
    const client = new AbortController();
    // Each read that the request waits for listens to it.
    setMaxListeners(0, client.signal);
    response.once('close', () => response.writableFinished || client.abort());
    const headers = securityHeaders(randomBytes(16).toString('base64'), isDevelopment);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    // It rejects only if the caller hangs up half-way through a form.
    if (!(await admit(request, response, tokens).catch(() => false))) return;
    // Next finds the nonce for its own scripts here.
    request.headers['content-security-policy'] = headers['content-security-policy'];
    await ready;
    await requestSignal.run(client.signal, () => app.getRequestHandler()(request, response));
  };
  server.on('request', handle);
  // Only the development server's reloading uses a WebSocket, and an upgrade would not pass through `admit`.
  if (!isDevelopment) server.on('upgrade', (_, socket) => socket.destroy());
  await ready;
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${port}`,
    spoor,
    setPushFault(fault: string | null) {
      pushFault = fault;
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await lanes.close();
    },
  };
}

/** Next announces its own start even when asked to be quiet, and scripts read the address from standard output. */
async function quietly(work: () => Promise<void>): Promise<void> {
  const { log } = console;
  console.log = () => {};
  await work().finally(() => Object.assign(console, { log }));
}

async function listen(server: Server, host: string, ports: number[]): Promise<number> {
  for (const port of ports) {
    try {
      await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, host, resolve));
      const address = server.address();
      return typeof address === 'object' && address ? address.port : port;
    } catch (error) {
      server.removeAllListeners('listening');
      if (getErrorCode(error) !== 'EADDRINUSE')
        throw new UserError(`Cannot listen on ${host}:${port}: ${getErrorMessage(error)}`);
    }
  }
  throw new UserError(`Port ${ports[0]} is in use. Choose another with --port.`);
}
