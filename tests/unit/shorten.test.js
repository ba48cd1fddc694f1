import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createShortener, shortenApart } from '../../lib/util/shorten';

test('a long name keeps the words that set it apart, and one that differs early is left to be cut', () => {
  const start = 'billing/refunds/when the order was paid by card and then partly returned';
  const names = [`${start} in store, by a member`, `${start} by post, by a member`, `Why ${start}`];
  expect(names.map(createShortener(names, 32))).toEqual([
    'billing/…returned in store, by …',
    'billing/…returned by post, by …',
    'Why billing/refunds/when the or…',
  ]);
});

test('names that differ still differ, also when the rest are cut to a few letters', () => {
  const name = fc.array(fc.constantFrom('data_mode_off|', 'data_mode_on|', 'a ', 'x'.repeat(40), '/', '…'), {
    maxLength: 12,
  });
  fc.assert(
    fc.property(
      fc.uniqueArray(
        name.map((words) => words.join('')),
        { maxLength: 20 },
      ),
      (names) => {
        const short = shortenApart(names, 24);
        expect(new Set(names.map((one) => short.get(one) ?? one.slice(0, 9))).size).toBe(names.length);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
