import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { test as base, expect } from '@playwright/test';
import { serve } from './app.js';

export const TOKEN = 'the-main-token-of-a-test';
const HOST = 'spoor.test';

/** Stands between a browser and a server, so that a test can cut them off without starting Spoor again. */
async function startRelay(target) {
  const relay = {
    /** Takes a request in the server's place if it returns true. */
    intercept: null,
    async stop() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
    async start() {
      if (!server.listening) await once(server.listen(relay.port ?? 0, '127.0.0.1'), 'listening');
      relay.port = server.address().port;
    },
  };
  const server = createServer((incoming, outgoing) => {
    if (relay.intercept?.(incoming, outgoing)) return;
    const { method, headers } = incoming;
    const sent = request(target + incoming.url, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(sent.on('error', () => outgoing.destroy()));
  });
  await relay.start();
  return relay;
}

/** `team` is a server with a token. Browsers reach it by a name over plain HTTP, and so withhold what needs TLS. */
export const test = base.extend({
  launchOptions: [
    ({ launchOptions }, use) =>
      use({
        ...launchOptions,
        args: [...launchOptions.args, '--no-proxy-server', `--host-resolver-rules=MAP ${HOST} 127.0.0.1`],
      }),
    { scope: 'worker' },
  ],
  team: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const app = await serve('--token', TOKEN);
      const relay = await startRelay(app.url);
      async function ask(path, { headers, ...init } = {}) {
        const response = await fetch(`${app.url}/api/${path}`, {
          ...init,
          headers: { authorization: `Bearer ${TOKEN}`, ...headers },
        });
        expect(response.status, path).toBe(200);
        return response.json();
      }
      const upload = (name, body) => ask(`v1/import?name=${name}`, { method: 'POST', body });
      await use({ url: `http://${HOST}:${relay.port}`, direct: app.url, relay, ask, upload });
      await relay.stop();
      await app.stop();
    },
    { scope: 'worker' },
  ],
  async page({ page, team }, use) {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    await use(page);
    team.relay.intercept = null;
    await team.relay.start();
    expect(faults).toEqual([]);
  },
});

/** Gives the browser a session without loading a page. */
export async function signIn(page, team, name) {
  const body = new URLSearchParams({ name, token: TOKEN });
  const response = await fetch(`${team.direct}/sign-in`, { method: 'POST', body, redirect: 'manual' });
  const [, key, value] = /^([^=]+)=([^;]+)/.exec(response.headers.get('set-cookie'));
  await page.context().addCookies([{ name: key, value, url: team.url }]);
}
