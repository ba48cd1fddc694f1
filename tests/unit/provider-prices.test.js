import { expect, test } from 'vitest';
import { Pricer } from '../../lib/derive/pricing/pricer';

const AT = Date.parse('2026-12-01T12:00:00Z');
const MILLION_IN = { input: 1e6, output: 0, cacheRead: 0, cacheWrite: 0 };

test.each([
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 3.3],
  ['us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0', 3.3],
  ['global.anthropic.claude-sonnet-4-5-20250929-v1:0', 3],
  ['eu.anthropic.claude-haiku-4-5-20251001-v1:0', 1.1],
  ['anthropic.claude-opus-4-6-v1', 5.5],
  ['global.anthropic.claude-opus-4-6-v1', 5],
  ['bedrock/converse/us.anthropic.claude-sonnet-4-6', 3.3],
  ['arn:aws:bedrock:us-east-1:123:inference-profile/us.anthropic.claude-opus-4-6-v1', 5.5],
  ['us.amazon.nova-pro-v1:0', 0.8],
  ['claude-3-5-sonnet-v2@20241022', 3],
  ['gemini-3.1-pro-preview-customtools', 2],
  ['gemini-2.0-flash-001', 0.1],
  ['openai:gpt-4o-mini', 0.15],
  ['ft:gpt-4o-mini-2024-07-18:acme::a1', 0.3],
  ['anthropic:messages:claude-sonnet-4-5', 3],
  ['groq/openai/gpt-oss-120b', 0.15],
  ['cerebras/gpt-oss-120b', 0.35],
  ['openrouter/z-ai/glm-4.6', 0.43],
  ['my-proxy/claude-sonnet-4-5', 3],
  ['ollama/deepseek-chat', null],
  ['deepseek-r1:70b', null],
  ['us.anthropic.claude-opus-4-10-v1', null],
  ['vertex_ai/claude-sonnet-4-5-1', null],
])('a million input tokens of %s cost %s', (model, price) => {
  expect(new Pricer().priceTotal(model, MILLION_IN, AT)).toBe(price);
});

test("your own price for a model holds under any provider's id", () => {
  const pricer = new Pricer({ 'claude-opus-4-6': { input: 1, output: 1 }, 'qwen3:8b': { input: 2, output: 2 } });
  const ids = ['us.anthropic.claude-opus-4-6-v1', 'anthropic:messages:claude-opus-4-6', 'ollama/qwen3:8b'];
  expect(ids.map((id) => pricer.priceTotal(id, MILLION_IN, AT))).toEqual([1, 1, 2]);
});

test('a fast call with no listed fast rate is unpriced until you set one', () => {
  const price = (pricer) => pricer.priceCall('claude-haiku-4-5', MILLION_IN, 0, AT, { isFast: true });
  expect(price(new Pricer())).toBeNull();
  expect(price(new Pricer({ 'claude-haiku-4-5-fast': { input: 7, output: 7 } }))).toBe(7);
});

test('one pricer follows a price across a change of date and across the hours of a day, in any order', () => {
  const pricer = new Pricer();
  const price = (model, time) => pricer.priceTotal(model, MILLION_IN, Date.parse(time));
  const days = ['2025-06-10T00:00Z', '2025-06-09T23:59Z', '2025-06-10T23:59Z'];
  expect(days.map((time) => price('o3', time))).toEqual([2, 10, 2]);
  const hours = ['2025-08-01T00:29Z', '2025-08-01T00:31Z', '2025-08-01T16:29Z', '2025-08-01T16:31Z'];
  expect(hours.map((time) => price('deepseek-chat', time))).toEqual([0.135, 0.27, 0.27, 0.135]);
});
