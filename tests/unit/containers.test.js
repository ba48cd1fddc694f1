import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { importPaths } from '../../lib/ingest/importer';
import { tar, workbook } from '../support/containers';
import { jsonl, simpleRun } from '../support/lines';
import { imported, workspace } from '../support/workspace';
import { zip } from '../support/zip';

describe('a tar archive', () => {
  const job = {
    './runs/a.jsonl.gz': gzipSync(simpleRun('a')),
    './runs/._a.jsonl.gz': 'attributes',
    './latest': { type: 'symlink', linkname: '/etc/hosts' },
    './rows.jsonl': jsonl([{ case: 'x', passed: true, trajectory: 'runs/a.jsonl' }]),
  };

  test.each([
    ['night.tar', (bytes) => bytes],
    ['night.tar.gz', gzipSync],
    ['night.zip', (bytes) => zip({ 'artifact.tgz': gzipSync(bytes) })],
  ])('in %s is a folder', async (name, wrap) => {
    const { reports, arms, importNames } = await imported({ [name]: wrap(await tar(job)) });
    expect(reports.map(({ status }) => status)).toEqual(['imported', 'imported']);
    expect(await arms()).toMatchObject([{ suite: 'night', results: 1, resultsWithRun: 1 }]);
    expect((await importNames([name])).map(({ status }) => status)).toEqual(['unchanged', 'unchanged']);
  });

  test('that is cut short is refused whole', async () => {
    const { reports, store } = await imported({ 'a.tar': (await tar(job)).subarray(0, 2700) });
    expect(reports[0].error).toContain('a.tar: the tar archive is damaged or cut short');
    expect((await store.getInventory()).isEmpty).toBe(true);
  });

  test('with nothing to read names a file in it, and is not followed for ever', async () => {
    const deep = zip({ b: zip({ c: zip({ d: simpleRun('d') }) }) });
    const { reports } = await imported({ 'a.tar': await tar({ 'notes.txt': 'hello' }), 'b.tar': await tar({ deep }) });
    expect(reports[0].error).toContain('a.tar/notes.txt is text that begins "hello"');
    expect(reports[1].error).toContain('a tar archive with no file of a known format');
  });
});

describe('Parquet', () => {
  async function write(select, options = 'compression zstd') {
    const file = join((await workspace()).folder, 'out.parquet');
    const duck = await (await DuckDBInstance.create()).connect();
    await duck.run(`copy (${select}) to '${file}' (format parquet, ${options})`);
    duck.closeSync();
    return readFileSync(file);
  }

  test('of results is read through every row group, with large ids exact', async () => {
    const select = `select 9007199254740993 + range as task_id, range % 4 = 0 as passed, 'm' as model from range(5000)`;
    const { arms, results } = await imported({ 'sums.parquet': await write(select, 'row_group_size 2048') });
    expect(await arms()).toMatchObject([{ suite: 'sums', results: 5000, passed: 1250 }]);
    expect(await results('case:9007199254740993')).toMatchObject([{ verdict: 'passed' }]);
  });

  const talk = (who, text, agent) =>
    `[{'${who}': 'human', '${text}': 'Add 2 and 2'}, {'${who}': '${agent}', '${text}': '4'}]`;

  test.each([
    `${talk('role', 'content', 'assistant')} as messages`,
    `to_json(${talk('role', 'content', 'assistant')})::varchar as messages`,
    `[{'role': 'user', 'content': 'Add'}] as prompt, [{'role': 'assistant', 'content': '4'}] as completion`,
    `${talk('from', 'value', 'gpt')} as conversations`,
    `${talk('role', 'text', 'ai')} as trajectory`,
  ])('brings a run with each result: %s', async (column) => {
    const select = `select 't' || range as instance_id, range = 0 as resolved, ${column} from range(2)`;
    const { arms, runs } = await imported({ 'a.parquet': await write(select) });
    expect(await arms()).toMatchObject([{ results: 2, passed: 1, resultsWithRun: 2 }]);
    expect(await runs('Add')).toHaveLength(2);
  });

  test('with one task on every row has a case a row', async () => {
    const { store } = await imported({ a: await write(`select 'sums' as task, 1 as reward from range(101)`) });
    expect((await store.bench({})).suites[0].cases).toBe(101);
  });

  test('that is cut short is refused', async () => {
    const { reports } = await imported({ 'a.parquet': (await write('select 1 as score')).subarray(0, 90) });
    expect(reports[0].error).toContain('a.parquet: the Parquet file is damaged or cut short');
  });
});

describe('an Excel workbook', () => {
  const header = ['Case', 'Passed', 'Score', 'Reason'];
  const first = [['Night of 3 May'], header, ['a', true, 0.9, 'fine'], ['b', false, 0.25, 'said "no",\ntwice']];

  test('is its sheet, under a title and with the saved values of formulas', async () => {
    const { reports, arms, results } = await imported({ 'review.xlsx': workbook({ Sheet1: first, Sheet2: [] }) });
    expect(reports).toHaveLength(1);
    expect(await arms()).toMatchObject([{ suite: 'review', results: 2, passed: 1, meanScore: 0.575 }]);
    expect(await results('case:b')).toMatchObject([{ reason: expect.stringMatching(/^said "no",\stwice$/) }]);
  });

  test('with several sheets is a folder, of which one can be chosen', async () => {
    const book = workbook({ heron: first, ibis: [header, ['a', false, 0.1], ['b', false, 0]], Notes: [['To do']] });
    const { reports, arms } = await imported({ 'review.xlsx': book });
    expect(reports.map(({ status }) => status)).toEqual(['imported', 'imported', 'skipped']);
    expect((await arms()).map(({ model }) => model)).toEqual(['heron', 'ibis']);
    const space = await workspace();
    await importPaths(space.store, [space.write('review.xlsx', book)], { labels: {}, only: 'ibis' });
    expect(await space.arms()).toMatchObject([{ results: 2, passed: 0 }]);
  });
});
