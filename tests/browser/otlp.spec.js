import { context, trace } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { expect } from '@playwright/test';
import { test, visit } from '../support/app.js';

/** An agent's span, whose usage is that of its one request, and a command that failed. */
async function recordTrace() {
  const memory = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'shop-agent' }),
    spanProcessors: [new SimpleSpanProcessor(memory)],
  });
  const tracer = provider.getTracer('shop');
  const usage = { 'gen_ai.usage.input_tokens': 100, 'gen_ai.usage.output_tokens': 0 };
  const agent = tracer.startSpan('invoke_agent', { attributes: { 'gen_ai.operation.name': 'invoke_agent', ...usage } });
  const child = (name, attributes) => tracer.startSpan(name, { attributes }, trace.setSpan(context.active(), agent));
  const prompt = JSON.stringify([{ role: 'user', parts: [{ type: 'text', content: 'Count the café orders' }] }]);
  child('chat', {
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': 'gpt-4o',
    'gen_ai.input.messages': prompt,
    ...usage,
  }).end();
  child('execute_tool bash', { 'gen_ai.tool.name': 'bash', 'gen_ai.tool.call.arguments': '{"command":"wc -l orders"}' })
    .setStatus({ code: 2, message: 'wc: orders: No such file' })
    .end();
  agent.end();
  await provider.forceFlush();
  return memory.getFinishedSpans();
}

test('the official exporters deliver a trace in pieces, which counts once and outlives a reindex', async ({
  app,
  page,
}) => {
  const [chat, tool, agent] = await recordTrace();
  const deliveries = [
    [ProtobufExporter, 'gzip', [agent]],
    [JsonExporter, 'none', [tool]],
    [ProtobufExporter, 'none', [chat]],
    [ProtobufExporter, 'gzip', [chat]],
    [JsonExporter, 'gzip', [chat, agent]],
  ];
  for (const [Exporter, compression, spans] of deliveries) {
    const exporter = new Exporter({ url: `${app.url}/v1/traces`, compression });
    expect(await new Promise((done) => exporter.export(spans, done))).toEqual({ code: 0 });
    await exporter.shutdown();
  }
  const totals = { runs: 1, toolCalls: 1, toolErrors: 1, tokens: { input: 100, output: 0 } };
  expect(await app.get('stats')).toMatchObject(totals);
  await fetch(`${app.url}/api/v1/reindex`, { method: 'POST' });
  expect(await app.get('stats')).toMatchObject(totals);

  const [run] = (await app.get('runs')).runs;
  expect(run.externalId).toBe(agent.spanContext().traceId);
  await visit(page, `${app.url}/runs/${run.id}`);
  await expect(page.locator('main h1')).toHaveText('Count the café orders');
  await expect(page.getByText('wc -l orders').first()).toBeVisible();

  const headers = { 'content-type': 'application/x-protobuf' };
  const refused = await fetch(`${app.url}/v1/traces`, { method: 'POST', headers, body: 'plain words' });
  expect([refused.status, await refused.text()]).toEqual([
    400,
    expect.stringContaining('not an OTLP export in protobuf'),
  ]);
});
