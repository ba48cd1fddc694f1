import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';

const listRuns = async (url) => (await (await fetch(`${url}/api/v1/runs`)).json()).runs;

/** A page that redirects while it streams says so in a tag. */
async function loadPage(address) {
  const response = await fetch(address);
  const html = await response.text();
  const target = /http-equiv="refresh" content="\d+;url=([^"]+)"/.exec(html)?.[1];
  return target ? loadPage(new URL(target.replaceAll('&amp;', '&'), address)) : { response, html };
}

async function loadPages(url) {
  const [{ id, suite, case: name }, other] = await listRuns(url);
  const values = { id, suite, case: name };
  const pages = readdirSync('app', { recursive: true })
    .filter((path) => path.endsWith('page.tsx'))
    .map((path) => `/${path}`.replace(/\/page\.tsx$/, '').replace(/\[(\w+)\]/g, (_, param) => values[param]) || '/');
  const assets = new Set(['/favicon.ico']);
  for (const page of pages) {
    const { response, html } = await loadPage(`${url}${page}?a=${id}&b=${other.id}`);
    // A page that fails while it streams still answers 200, and marks the fault with a digest.
    assert(response.ok && html.includes('<h1') && !html.includes('data-dgst'), `${page} did not render`);
    for (const [asset] of html.matchAll(/\/_next\/static\/[\w./~-]+/g)) assets.add(asset);
  }
  for (const asset of assets) assert((await fetch(url + asset)).ok, `${asset} is not in the package`);
  assert.match(await (await fetch(`${url}/no-such-page`)).text(), /nothing here/);
}

async function sendProtobuf(url) {
  const before = (await listRuns(url)).length;
  const exporter = new OTLPTraceExporter({ url: `${url}/v1/traces`, timeoutMillis: 60_000 });
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const attributes = { 'gen_ai.operation.name': 'chat', 'gen_ai.request.model': 'gpt-4o' };
  provider.getTracer('shop').startSpan('chat', { attributes }).end();
  await provider.forceFlush();
  assert.equal((await listRuns(url)).length, before + 1);
}

/** Loads every page with what it names, and sends a trace. The database must hold two runs with results. */
export async function server({ node, bin, cwd, env }) {
  const args = [bin, 'serve', '--port', '0', '--no-open'];
  const child = spawn(node, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  try {
    const [url] = /http\S+/.exec((await once(child.stdout, 'data', { signal: AbortSignal.timeout(60_000) }))[0]);
    await loadPages(url);
    await sendProtobuf(url);
  } finally {
    child.kill();
    await exited;
  }
}
