import { text } from 'node:stream/consumers';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { get_failure_group, list_failures } from '../../cli/mcp/failures';
import { describeProgress, describeReview } from '../../lib/features/failures/review/words';
import { reindex, relabel } from '../../lib/ingest/reread';
import { startExport } from '../../lib/operations/sharing/stream';
import { jsonl, simpleRun } from '../support/lines';
import { imported } from '../support/workspace';

const [CART, DEEP] = ['TypeError: cart is not iterable', 'RangeError: too deep'];
const ERRORS = { a: CART, b: CART, c: CART, d: DEEP };
const row = (name, more) => ({ suite: 's', batch: 'n', model: 'm', case: name, passed: false, ...more });
const runOf = (name, output) => simpleRun(name, { output, isError: true });
const FILES = {
  'runs.jsonl': Object.entries(ERRORS)
    .map(([name, output]) => runOf(name, output))
    .join(''),
  'rows.jsonl': jsonl([
    ...Object.keys(ERRORS).map((name) => row(name, { session_id: name })),
    ...['x', 'y'].map((name) => row(name, { reason: 'Too wordy', session_id: name })),
  ]),
};

const exportText = async (store) => text((await startExport(store, {})).pieces);

async function open(files = FILES) {
  const space = await imported(files);
  const listGroups = async (filter) => (await space.store.reportFailures({ filter })).groups;
  const listCases = async (filter) => (await space.results(filter)).map((result) => result.case).sort();
  return {
    ...space,
    listGroups,
    listCases,
    findGroup: async (title) => (await listGroups()).find((group) => group.title === title),
    findResult: async (name) => (await space.results(`case:${name}`))[0].id,
    /** Each group's cases, by its title. */
    async sortCases() {
      const groups = await listGroups();
      return Object.fromEntries(
        await Promise.all(groups.map(async (one) => [one.title, await listCases(`group:${one.id}`)])),
      );
    },
  };
}

test('every figure counts a moved run in its new group, and an undo puts all of them back', async () => {
  const { store, findGroup, listGroups, ids, sortCases, spoor } = await open();
  const [cart, deep] = [await findGroup(CART), await findGroup(DEEP)];
  await store.labelGroup({ id: cart.id, name: 'Carts', state: 'known' });
  const before = await listGroups();
  await store.reviewFailure({ id: 'a', author: 'first' });
  await store.reviewFailure({ id: 'b', group: deep.id, author: 'second' });

  expect(await sortCases()).toEqual({ [CART]: ['a', 'c'], [DEEP]: ['b', 'd'], 'Too wordy': ['x', 'y'] });
  // A move is no regrouping, so the label stays behind.
  expect(await findGroup(DEEP)).toMatchObject({ count: 2, name: null, state: 'open' });
  expect([await findGroup(CART), await findGroup(DEEP)].map(describeProgress)).toEqual([
    '2 of 3 reviewed (1 moved out)',
    '1 of 2 reviewed (1 moved in)',
  ]);
  const selected = {
    [`cause:${cart.id}`]: ['a', 'c'],
    [`cause:${deep.id}`]: ['b', 'd'],
    [`moved_from:${cart.id}`]: ['b'],
    'review:confirmed': ['a'],
    'review:moved': ['b'],
    'review:none': ['c', 'd'],
  };
  for (const [filter, wanted] of Object.entries(selected)) expect(await ids(filter), filter).toEqual(wanted);
  const { diagnosis } = await store.getRun({ id: 'b' });
  expect(diagnosis.sentence).toContain(CART);
  expect(describeReview(diagnosis, 'first')).toBe(`Moved to “${DEEP}” by second; the rule said “Carts”.`);
  expect(describeReview(diagnosis, 'second')).toContain('by you;');
  const explored = await store.explore({ by: ['cause'], filter: 'has:run' });
  expect(explored.rows.map(({ labels, runs }) => [labels[0], runs]).sort()).toEqual([
    ['Carts', 2],
    [DEEP, 2],
  ]);
  const query =
    'select session_id, cause_id, rule_cause_id, review, reviewed_by from runs where review is not null order by 1';
  expect(JSON.parse(spoor(['sql', query, '--json']).stdout).rows).toEqual([
    ['a', cart.id, cart.id, 'confirmed', 'first'],
    ['b', deep.id, cart.id, 'moved', 'second'],
  ]);
  const ask = async (tool, input) => (await tool.answer(input, { spoor: store, hide: async (answer) => answer })).data;
  expect(await ask(list_failures, { filter: '' })).toMatch(/too deep · 2 failed.*1 of 2 reviewed \(1 moved in\)/);
  expect(await ask(get_failure_group, { filter: 'case:b', id: deep.id, example: 1 })).toContain(
    'by second; the rule said',
  );
  expect(spoor(['failures']).stdout).toMatch(/ 2 .*Carts · 2 of 3 reviewed \(1 moved out\)/);
  expect(await store.getFailureGroup({ id: deep.id })).toMatchObject({
    wordings: [{ name: DEEP, count: 1 }],
    example: { title: 'd' },
  });

  await store.labelGroup({ id: deep.id, state: 'open' });
  for (const id of ['a', 'b']) await store.undoReview({ id });
  expect(await listGroups()).toEqual(before);
  expect(await ids(`cause:${deep.id}`)).toEqual(['d']);
});

test('a queue keeps its order and its length while failures leave it, whatever the filter', async () => {
  const { store, findGroup, runs } = await open();
  const { id: group } = await findGroup(CART);
  const names = new Map((await runs()).map(({ id, externalId }) => [id, externalId]));
  const at = async (id) => {
    const queue = await store.getReviewQueue({ group, id, filter: `group:${group} review:none` });
    const { current, position, total, reviewed, previous, next, nextOpen } = queue;
    const [shown, ...around] = [current, previous, next, nextOpen].map((one) => names.get(one?.id) ?? '-');
    return `${shown}: ${position} of ${total}, ${reviewed} done, ${around.join('')}`;
  };
  expect(await at()).toBe('a: 1 of 3, 0 done, -bb');
  const { group: named } = await store.reviewFailure({ id: 'b', name: 'Stale  fixture', fault: 'grader' });
  expect([await at('a'), await at('b'), await at('c')]).toEqual([
    'a: 1 of 3, 1 done, -bc',
    'b: 2 of 3, 1 done, acc',
    'c: 3 of 3, 1 done, b-a',
  ]);
  expect(await at('no failure')).toBe('-: null of 3, 1 done, -aa');
  await store.reviewFailure({ id: 'a', name: 'stale fixture', fault: 'grader' });
  expect(await at()).toBe('c: 3 of 3, 2 done, b--');
  await store.reviewFailure({ id: 'c', group: named });
  expect(await findGroup('Stale fixture')).toMatchObject({ id: named, count: 3, fault: 'grader' });
  expect(await store.getReviewQueue({ group })).toMatchObject({ name: CART, total: 3, reviewed: 3, nextOpen: null });
  expect(await store.listSuccessors({ id: group })).toEqual([{ name: named, count: 3 }]);
  expect((await store.findSuspects()).suspectCases[0].sentence).toBe('Moved in review to “Stale fixture”.');
  expect((await store.listMoveTargets({ id: 'a' }))[0]).toMatchObject({
    id: group,
    name: CART,
    count: 0,
    isRule: true,
  });
  expect((await store.listMoveTargets({ id: 'a', typed: 'DEEP too' })).map(({ name }) => name)).toEqual([DEEP]);
});

test('an undo brings back the review before, and never takes a later one', async () => {
  const { store, findGroup } = await open();
  const say = async () => describeReview((await store.getRun({ id: 'a' })).diagnosis);
  const { at } = await store.reviewFailure({ id: 'a', author: 'first' });
  expect(await store.reviewFailure({ id: 'a', author: 'second' })).toMatchObject({ at: null });
  await store.reviewFailure({ id: 'a', group: (await findGroup(DEEP)).id, author: 'second' });
  await expect(store.undoReview({ id: 'a', at })).rejects.toThrow('second has changed this review');
  await store.undoReview({ id: 'a' });
  expect(await say()).toBe('Cause confirmed by first.');
  await store.undoReview({ id: 'a', at });
  expect(await say()).toBe('');
  for (const [input, message] of [
    [{ id: 'none' }, 'no failed run or result'],
    [{ id: 'a', group: 'none' }, 'no group of failures'],
    [{ id: 'a', name: ' ' }, 'Give the new group a name'],
  ])
    await expect(store.reviewFailure(input)).rejects.toThrow(message);
});

test('reviews outlast a reindex, new labels, a late run and an export, and go with what is deleted', async () => {
  const space = await open();
  const { store, reports, findGroup, findResult, sortCases, listCases, database } = space;
  await store.reviewFailure({ id: 'a', name: 'Typos', author: 'first' });
  await store.reviewFailure({ id: await findResult('b') });
  await store.reviewFailure({ id: await findResult('x'), group: (await findGroup(DEEP)).id });
  await store.reviewFailure({ id: await findResult('y'), name: 'Typos' });
  const wanted = { Typos: ['a', 'y'], [CART]: ['b', 'c'], [DEEP]: ['d', 'x'] };
  const check = async (where) => {
    expect(await where.sortCases()).toEqual(wanted);
    expect(await where.listCases('review:confirmed')).toEqual(['b']);
  };
  await reindex(store);
  await check(space);
  await relabel(store, reports[1].sourceId, { labels: { suite: 'renamed' } });
  await check(space);
  await space.add({ 'late.jsonl': runOf('x', 'SyntaxError: no brace') });
  await check(space);

  const exported = await exportText(store);
  const copy = await open({ 'export.jsonl': exported });
  await check(copy);
  expect((await copy.store.getRun({ id: 'a' })).diagnosis.review.author).toBe('first');
  expect(await exportText(copy.store)).toBe(exported);
  await copy.store.reviewFailure({ id: 'b', name: 'Mine' });
  await store.reviewFailure({ id: 'b', name: 'Theirs' });
  await copy.add({ 'later.jsonl': await exportText(store) });
  expect((await copy.sortCases()).Mine).toEqual(['b']);

  await store.remove({ filter: 'case:a,y' });
  expect((await sortCases()).Typos).toBeUndefined();
  expect(await listCases('review:moved')).toEqual(['b', 'x']);
  await store.remove({ filter: 'suite:renamed' });
  const db = new Database(database, { readonly: true });
  expect(db.prepare('select count(*) from reviews').pluck().get()).toBe(0);
  db.close();
});

test('a review follows a cause that gets a new id, and holds where the rule changes its mind', async () => {
  const missing = (name) => ({
    [`${name}.jsonl`]: runOf(name, "ModuleNotFoundError: No module named 'yaml'"),
    [`${name}-row.jsonl`]: jsonl([row(name, { session_id: name })]),
  });
  const silent = jsonl([row('z', { session_id: 'z' })]);
  const space = await open({ ...FILES, ...missing('m1'), ...missing('m2'), 'z.jsonl': silent });
  const { store, add, findResult, listCases } = space;
  const diagnose = async (id) => (await store.getRun({ id })).diagnosis;
  const { group: general } = await store.reviewFailure({ id: 'm1' });
  await store.reviewFailure({ id: 'a', group: general });
  // The third failure on one module gives that module a group of its own.
  await add(missing('m3'));
  const { id } = (await diagnose('m3')).group;
  expect(id).not.toBe(general);
  expect(await listCases(`group:${id}`)).toEqual(['a', 'm1', 'm2', 'm3']);
  expect(describeReview(await diagnose('m1'))).toBe('Cause confirmed by a person.');

  await store.reviewFailure({ id: 'd' });
  await store.setOwnVerdict({ id: await findResult('d'), verdict: 'failed', reason: 'The floor is wet' });
  expect(describeReview(await diagnose('d'), '')).toBe(
    `Confirmed as “${DEEP}” by you; the rule now says “The floor is wet”.`,
  );

  await store.reviewFailure({ id: await findResult('z') });
  expect(await listCases('kind:unexplained review:confirmed')).toEqual(['z']);
  await add({ 'z-run.jsonl': runOf('z', CART) });
  expect(await diagnose('z')).not.toHaveProperty('review');
});

test('figures that are kept by range see a move', async () => {
  const rows = Array.from({ length: 2100 }, (_, index) => row(`c${index}`, { reason: 'Too wordy' }));
  const { store, findResult } = await open({ 'rows.jsonl': jsonl(rows) });
  const count = async () => (await store.groupFailures()).groups.map((group) => group.count);
  expect(await count()).toEqual([2100]);
  await store.reviewFailure({ id: await findResult('c7'), name: 'Typos' });
  expect(await count()).toEqual([2099, 1]);
});
