import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { jsonl } from '../support/lines';
import { imported } from '../support/workspace';
import { zip } from '../support/zip';

const readFixture = (name) => readFileSync(`tests/fixtures/scales/${name}`, 'utf8');
const listVerdicts = async ({ results }) => Object.fromEntries((await results()).map((one) => [one.case, one.verdict]));

describe('verdict words', () => {
  test('unknown words are listed, mapped by flag, and corrected one at a time', async () => {
    const labels = ['Correct Answer', 'Refusal', 'correct answer'];
    const rows = labels.map((label, index) => ({ id: `q${index}`, model_answer: 'x', label }));
    const space = await imported({ 'a.jsonl': jsonl(rows) });
    expect(space.reports[0].error).toContain('"Correct Answer" (2), "Refusal" (1)');
    await space.cli(['import', 'a.jsonl', '--verdict', 'Correct Answer=passed', '--verdict', 'refusal=pass']);
    expect(await listVerdicts(space)).toEqual({ q0: 'passed', q1: 'passed', q2: 'passed' });
    await space.cli(['import', 'a.jsonl', '--verdict', 'Refusal=failed']);
    expect(await listVerdicts(space)).toEqual({ q0: 'passed', q1: 'failed', q2: 'passed' });
  });

  test('a choice applies to the one file of a zip that is named', async () => {
    const space = await imported({ 'all.zip': zip({ 'a.csv': 'id,quality\na,good\n', 'b.csv': 'task,pass\nb,no\n' }) });
    const choice = ['--map', 'passed=quality', '--verdict', 'good=passed'];
    expect((await space.cli(['import', 'all.zip', '--only', 'a.csv', ...choice])).status).toBe(0);
    expect(await listVerdicts(space)).toEqual({ a: 'passed', b: 'failed' });
  });

  test("the user's words find their column, and win over Spoor's", async () => {
    const space = await imported({ 'a.csv': 'id,quality\na,good\nb,bad\nc,partial\n' });
    await space.cli([
      'import',
      'a.csv',
      ...['good=passed', 'bad=failed', 'partial=passed'].flatMap((one) => ['--verdict', one]),
    ]);
    expect(await listVerdicts(space)).toEqual({ a: 'passed', b: 'failed', c: 'passed' });
  });
});

describe('an object keyed by id', () => {
  const keyed = { add: { passed: true }, sub: { passed: false } };
  test.each([
    [keyed, { add: 'passed', sub: 'failed' }],
    [
      { model: 'm', results: keyed },
      { add: 'passed', sub: 'failed' },
    ],
    [
      { q1: true, q2: false, q3: 'pass' },
      { q1: 'passed', q2: 'failed', q3: 'passed' },
    ],
    [
      { 1: { score: 1 }, 2: { score: 0 } },
      { 1: 'passed', 2: 'failed' },
    ],
  ])('%j is read', async (document, verdicts) => {
    expect(await listVerdicts(await imported({ 'a.json': JSON.stringify(document, null, 2) }))).toEqual(verdicts);
  });

  test.each([
    { alpha: { accuracy: 0.9 }, beta: { accuracy: 0.8 } },
    { 'gpt-4': { accuracy: 0.9 }, 'claude-3': { accuracy: 0.8 } },
    { 'pass@1': 0.5, 'pass@5': 0.7, 'pass@10': 0.8 },
    { 'gpt-4': 0.5, 'claude-3': 0.7, 'llama-2': 0.8 },
    { strict: true, debug: false, cache: true },
  ])('%j is a summary or settings', async (document) => {
    expect((await imported({ 'a.json': JSON.stringify(document) })).stats.results).toBe(0);
  });
});

describe('which column is which', () => {
  test('a repeating task beside a unique id is a category', async () => {
    const { store } = await imported({ 'grades.jsonl': readFixture('grades.jsonl') });
    expect(await store.bench({})).toMatchObject({
      arms: [{ results: 6, passed: 4, cases: 6 }],
      suites: [{ metadataKeys: ['task'] }],
    });
  });

  test.each([
    ['id,task,model,pass\n1,a,x,1\n2,b,x,1\n3,a,y,0\n4,b,y,1\n', { case: 'task' }],
    ['id,task,input,pass\n1,a,p,1\n2,a,p,1\n3,b,q,0\n4,b,q,1\n', { case: 'task' }],
    ['id,task,model,pass\n1,a,x,1\n2,a,x,1\n1,a,y,0\n2,a,y,1\n', { case: 'id' }],
    ['id,problem,solution,model_answer,pass\n1,p,s,m,1\n', { output: 'model_answer', expected: 'solution' }],
    ['id,prompt,solution,pass\n1,p,s,1\n', { output: 'solution' }],
  ])('%j has %j', async (content, map) => {
    expect((await imported({ 'a.csv': content })).reports[0].mapping.map).toMatchObject(map);
  });

  test('a worked solution is not the output', async () => {
    const { reports } = await imported({ 'a.csv': 'id,problem,solution,answer,pass\n1,p,s,4,0\n' });
    expect(reports[0].mapping.map).toEqual({ case: 'id', passed: 'pass' });
  });
});

describe('a stray quote', () => {
  const text = readFixture('stray-quote.csv');
  test.each([
    ['closed by a later cell', text],
    ['with CRLF', text.replaceAll('\n', '\r\n')],
    ['after a BOM', `\ufeff${text}`],
    ['never closed', text.replace('"z"', 'z')],
    ['never closed, with CRLF', text.replace('"z"', 'z').replaceAll('\n', '\r\n')],
    ['in a middle column', text.replace(/^(\w+),(\w+),(.*)$/gm, '$1,$3,$2')],
  ])('%s costs no row', async (_, content) => {
    const space = await imported({ 'a.csv': content });
    expect(await space.arms()).toMatchObject([{ results: 6, passed: 4 }]);
    expect(space.reports[0].warnings).toEqual([expect.stringContaining('a.csv:3: a quote is opened and not closed')]);
  });

  test('two that pair up are one cell, with a warning', async () => {
    const { reports } = await imported({ 'a.csv': text.replace('"z"', 'z"') });
    expect(reports[0].warnings).toEqual([expect.stringContaining('a.csv:3: a quoted cell runs to line 6')]);
  });
});
