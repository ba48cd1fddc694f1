// SPOOR_DAMAGE_RUNS=200 makes a longer search, and SPOOR_DAMAGE_SEED another one.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ARCHIVES, read, SAMPLES, totalsOf, written } from '../support/samples';
import { imported } from '../support/workspace';

const numRuns = Number(process.env.SPOOR_DAMAGE_RUNS ?? 6);
const seed = Number(process.env.SPOOR_DAMAGE_SEED ?? 1);

const pick = (list) => fc.noBias(fc.nat(list.length - 1));
const unscored = ({ grades }) => grades.filter(({ verdict }) => verdict === 'unscored').length;
const isSaid = (found, clean) =>
  found.warnings.join() !== clean.warnings.join() ||
  found.unknown.length > clean.unknown.length ||
  unscored(found) > unscored(clean);

function placesIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [{ path, value }];
  const inner = Object.entries(value).flatMap(([key, one]) => placesIn(one, [...path, key]));
  return path.length > 1 ? [{ path, value }, ...inner] : inner;
}

/** JSON has no way to write these, so they stand in as strings until the text is made. */
const RAW = ['1e999', '1e30', '-7', '-0.5', '99999999999999999999'];
const WRONG = [true, 'many', '', 7, [], [null, 3], {}, { toString: 1 }, '__proto__', 'constructor', null];

function replaced({ values }, path, value) {
  const copy = structuredClone(values);
  path.slice(0, -1).reduce((holder, key) => holder[key], copy)[path.at(-1)] = RAW.includes(value)
    ? `raw:${value}`
    : value;
  return written(copy).replace(/"raw:([^"]+)"/, '$1');
}

/** A comma too many or too few between entries loses nothing, so the readers let it pass. */
function isWellFormed(written, syntax) {
  const text = syntax === 'json' ? written.replace(/,(?=\s*[}\]])/g, '').replace(/\}(?=\s*\n\s*\{)/g, '},') : written;
  try {
    for (const part of syntax === 'json' ? [text] : text.split('\n'))
      if (part.trim()) JSON.parse(part.replaceAll('NaN', 'null'));
    return true;
  } catch {
    return false;
  }
}

const COUNTS = ['runs', 'toolCalls', 'grades', 'passed', 'gradeTokens', 'gradeCostUsd'];
const same = (found, clean) => expect(found).toEqual(clean);
const atMost = (times, names) => (found, clean) => {
  for (const name of names ?? Object.keys(clean))
    expect(found[name], name).toBeLessThanOrEqual(clean[name] * times + 1e-9);
};
/** The damage left a well-formed file that says something else, which no reader can know. */
const anything = () => {};

/** Each kind of damage makes the content, and says what must hold of the totals if Spoor reads it without a word. */
function damagesOf(sample) {
  const { text, syntax, values } = sample;
  const bytes = Buffer.from(text);
  const lines = text.trimEnd().split('\n');
  const isLog = syntax === 'jsonl' || syntax === 'csv';
  const ofLines = (changed, rule) => {
    const content = `${changed.join('\n')}\n`;
    return { content, rule: isLog ? rule : syntax === 'xml' || isWellFormed(content, syntax) ? anything : same };
  };
  const damages = {
    'cut short': pick(bytes).map((at) => {
      // A log that is cut between lines is a shorter log, and so is a table that is cut in its last column.
      const isShorter = syntax === 'csv' || (isLog && (bytes[at] === 10 || bytes[at - 1] === 10));
      return { content: bytes.subarray(0, at), rule: isShorter ? atMost(1, COUNTS) : same };
    }),
    'a bit flipped': fc.tuple(pick(bytes), fc.noBias(fc.nat(7))).map(([at, bit]) => {
      const content = Buffer.from(bytes);
      content[at] ^= 1 << bit;
      return { content, rule: values && !isWellFormed(content.toString(), syntax) ? same : anything };
    }),
    'a line dropped': pick(lines).map((at) => ofLines(lines.toSpliced(at, 1), atMost(1, COUNTS))),
    'a line doubled': pick(lines).map((at) => ofLines(lines.toSpliced(at, 0, lines[at]), atMost(2))),
    'lines swapped': fc
      .tuple(pick(lines), pick(lines))
      .map(([a, b]) => ofLines(lines.with(a, lines[b]).with(b, lines[a]), atMost(1, COUNTS.slice(2)))),
  };
  const numbers = values
    ? placesIn(values).filter(({ value }) => typeof value === 'number')
    : [...text.matchAll(/(?<=[",])[\d.]+(?=[",])/g)];
  const withNumber = (at, value) =>
    values
      ? replaced(sample, numbers[at].path, value)
      : text.slice(0, numbers[at].index) + (value ?? '') + text.slice(numbers[at].index + numbers[at][0].length);
  if (numbers.length) {
    damages['an impossible number'] = fc
      .tuple(pick(numbers), fc.constantFrom(...RAW, 'many', true))
      .map(([at, value]) => ({
        content: withNumber(at, value),
        rule: same,
        note: [numbers[at].path?.join('.'), value],
      }));
    damages['a number missing'] = pick(numbers).map((at) => ({
      content: withNumber(at),
      rule: atMost(1, ['toolCalls', 'grades']),
    }));
  }
  if (values) {
    const places = placesIn(values);
    damages['a value of the wrong type'] = fc.tuple(pick(places), fc.constantFrom(...WRONG)).map(([at, value]) => ({
      content: replaced(sample, places[at].path, value),
      rule: anything,
      note: [places[at].path.join('.'), value],
    }));
  }
  return damages;
}

/** Whatever was said, no figure is negative, infinite or not a number, and no time is absurd. */
function expectSoundFigures({ parts, grades }) {
  const faults = [];
  JSON.stringify([parts, grades], (key, value) => {
    if (typeof value !== 'number') return ['policy', 'carried'].includes(key) ? undefined : value;
    const isAmount = /^(?:input|output|cacheRead|cacheWrite|trial)$|Usd$|Ms$|At$/.test(key);
    if (!Number.isFinite(value) || (isAmount && (value < 0 || value > Number.MAX_SAFE_INTEGER)))
      faults.push([key, value]);
    return value;
  });
  expect(faults).toEqual([]);
}

describe('a damaged file is refused, warned of, or counted rightly', () => {
  test.each(SAMPLES.map((sample, index) => [sample.path, sample, index]))('%s', async (path, sample, index) => {
    const clean = await read(sample.text, path);
    const totals = totalsOf(clean);
    for (const [kind, damage] of Object.entries(damagesOf(sample))) {
      for (const [run, { content, rule, note }] of fc
        .sample(damage, { seed: seed * 1000 + index, numRuns })
        .entries()) {
        try {
          const found = await read(content, path);
          if (found.refusal) continue;
          expectSoundFigures(found);
          const own = totalsOf(found);
          expect(Object.values(own).filter((figure) => !(figure >= 0 && figure < 1e17))).toEqual([]);
          if (!isSaid(found, clean)) rule(own, totals);
        } catch (error) {
          throw new Error(`${kind}, case ${run} ${JSON.stringify(note) ?? ''}`, { cause: error });
        }
      }
    }
  });
});

test('the store takes whatever the readers let through', async () => {
  const files = {};
  for (const [index, sample] of SAMPLES.entries()) {
    const damages = fc.oneof(...Object.values(damagesOf(sample)));
    for (const [run, { content }] of fc
      .sample(damages, { seed: seed * 1000 + index, numRuns: Math.ceil(numRuns / 3) })
      .entries())
      files[`${index}/${run}`] = content;
  }
  const { reports, stats, store } = await imported(files);
  const refusals = await Promise.all(
    reports.map(async ({ path, error }) => error && (await read(files[path.match(/\d+\/\d+$/)[0]])).refusal),
  );
  expect(reports.filter(({ error }, index) => error && !refusals[index]).map(({ error }) => error)).toEqual([]);
  expect(stats.runs).toBeGreaterThan(10);
  expect((await store.bench({ filter: '' })).arms.length).toBeGreaterThan(5);
});

test.each(ARCHIVES.map(({ path, bytes }) => [path, bytes]))(
  'a damaged %s is never misread in silence',
  async (_, bytes) => {
    const [clean] = (await imported({ log: bytes })).reports;
    const damage = fc.tuple(pick(bytes), fc.boolean());
    for (const [at, isCut] of fc.sample(damage, { seed, numRuns })) {
      const content = Buffer.from(bytes);
      content[at] ^= 0x10;
      const { reports } = await imported({ log: isCut ? bytes.subarray(0, at) : content });
      const [{ error, warnings, runs, results }] = reports;
      if (error)
        expect(error).toMatch(/log.*: .*(?:damaged|cut short|can't be unpacked|not a known format|unpack|encrypted)/);
      else if (!warnings.length)
        expect({ at, runs, results }).toEqual({ at, runs: clean.runs, results: clean.results });
    }
  },
);
