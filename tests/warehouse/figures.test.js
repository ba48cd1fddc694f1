import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DIMENSIONS } from '../../lib/features/explore/dimensions';
import { NAME_FIELDS } from '../../lib/filter/fields';
import { parseFilter } from '../../lib/filter/parse';
import { runQuery } from '../../lib/operations/tables/query';
import { exploreWarehouse } from '../../lib/operations/warehouse/explore';
import { pushStore } from '../../lib/operations/warehouse/push';
import { queryWarehouse } from '../../lib/operations/warehouse/query';
import { readWarehouse } from '../../lib/store/warehouse/connect';
import { selectFacts } from '../../lib/store/warehouse/selection';
import { listStores } from '../../lib/store/warehouse/stores';
import { jsonl, simpleRun, T0 } from '../support/lines.js';
import { sessionId, TABLE_FILES } from '../support/tables.js';
import { expectCopy, selectRows, startOwnPostgres } from '../support/warehouse.js';
import { BIN, imported } from '../support/workspace.js';

const postgres = await startOwnPostgres();
const timeZone = 'Asia/Kathmandu';

const ODD_FILES = {
  shared: simpleRun('shared', { labels: { tags: ['slow', '100%'] }, start: T0 + 86_400_000, model: 'in-house' }),
  'odd.jsonl': jsonl([
    { suite: 'odd', model: 'm_1', case: 'a', passed: true, session_id: 'shared', metadata: { severity: 'low' } },
    { suite: 'odd', model: 'm_1', case: 'b', passed: false, session_id: 'shared', metadata: { severity: 'high' } },
    { suite: 'odd', model: 'mx1', case: 'a', score: 0.4, tags: ['own'], input_tokens: 5, variant: 'short' },
  ]),
  'results.json': JSON.stringify({ resolved: ['acme__shop-1'], no_generation: [], no_logs: [] }),
};

const TERMS = [
  ...['status', 'verdict', 'ending', 'has', 'refused', 'fault', 'kind', 'review', 'did'].flatMap((field) =>
    NAME_FIELDS[field].values.map((value) => `${field}:${value}`),
  ),
  ...'tool ran error denied unanswered command tag broke missed group moved_from mode variant batch user_tool model_label uses'
    .split(' ')
    .map((field) => `${field}:*`),
  ...`model:haiku-4-5 model:m_* uses:*sonnet* uses:mx1 suite:odd,review project:odd case:sql-* tool:BASH tool==BASH tool==Bash case==sql-* error:bash
    ran:Re* command:git tag:100% tag:own tag:flaky meta:severity=high meta:sev*=* contract:*=broken id:${sessionId('d')}
    cost>0.02 cost<=0.02 tokens>10k duration>20s score<0.5 trial:1 calls>=6 steps<9 errors>0
    after:${new Date(T0).toISOString()} before:${new Date(T0 + 1).toISOString()}`.split(/\s+/),
];

const term = fc.tuple(fc.constantFrom('', '-'), fc.constantFrom(...TERMS)).map((parts) => parts.join(''));
const filter = fc.oneof(
  fc.constant(''),
  term,
  fc.tuple(term, term, term).map(([a, b, c]) => `(${a} OR ${b}) -(${b} ${c})`),
);
const NAMES = [...DIMENSIONS.map(({ name }) => name), 'meta:severity'];
const by = fc.uniqueArray(fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...NAMES) }, term), {
  minLength: 1,
  maxLength: 3,
});

/** Fractions are added up in another order, so the last digits may differ. */
const figures = ({ sentence, groups, rows, total, dimensions, measure }) =>
  JSON.parse(JSON.stringify({ sentence, groups, rows, total, dimensions, measure }), (key, value) =>
    ['store', 'server', 'url'].includes(key) ? undefined : typeof value === 'number' ? +value.toPrecision(11) : value,
  );

test('Explore and SQL give the same figures as the store itself', async () => {
  const { store, database, runs, results } = await imported({ ...TABLE_FILES, ...ODD_FILES });
  await store.loadSample();
  await store.setOwnVerdict({ id: (await results('case:sql-3'))[0].id, verdict: 'passed', reason: 'Close enough' });
  const [{ id }] = await runs('case:sql-1');
  await store.setNote({ id, step: null, text: 'odd', tags: ['flaky'] });
  await store.setModelNote({ id, step: null, author: 'model', text: '', labels: ['lazy'] });
  const [first, second] = await runs('status:failed');
  await store.reviewFailure({ id: first.id });
  for (const { id } of [second, ...(await results('status:failed -has:run'))])
    await store.reviewFailure({ id, name: 'Odd' });
  const address = await postgres.createDatabase();
  await pushStore(store, address, { name: 'all', text: true });
  await expectCopy(address, 'all', store, { text: true, filter: 'status:failed (trial:1 OR has:denial)' });

  await readWarehouse(address, async (warehouse) => {
    const [{ catalogue }] = await listStores(warehouse);
    for (const filter of TERMS) {
      const { runs, results } = await store.listTableOwners({ filter, timeZone });
      const chosen = selectFacts(parseFilter(filter, timeZone), catalogue.models);
      const found = await warehouse.select(sql`select id from facts where ${chosen}`);
      expect(found.map(({ id }) => id).sort(), filter).toEqual([...runs, ...results].sort());
    }
  });

  const agree = async (by, filter) => {
    const question = { by, filter, timeZone };
    expect(figures(await exploreWarehouse(address, question))).toEqual(figures(await store.explore(question)));
  };
  const examples = NAMES.map((name) => [[name], '']);
  await fc.assert(fc.asyncProperty(by, filter, agree), {
    seed: 19,
    numRuns: examples.length + 25,
    examples,
    endOnFailure: true,
  });

  const query = `select tool, count(*), sum(case when outcome = 'error' then 1 else 0 end), min(tool_calls.started_at),
    count(distinct metadata ->> 'severity'), count(*) > 9 from tool_calls join runs on runs.id = run_id group by 1 order by 1; -- all`;
  const local = await runQuery(database, { query, filter: 'status:failed' });
  expect(local.rows.length).toBeGreaterThan(3);
  expect(await selectRows(address, query, { filter: 'status:failed' })).toEqual(local.rows);
});

test('several stores add up as one that held all their files, and a row links to the store that has it', async () => {
  const address = await postgres.createDatabase();
  const [one, two, both] = [
    await imported(TABLE_FILES),
    await imported(ODD_FILES),
    await imported({ ...TABLE_FILES, ...ODD_FILES }),
  ];
  await pushStore(one.store, address, { name: 'ci', url: 'https://ci.example/', text: true });
  await pushStore(two.store, address, { name: 'desk' });
  const explore = (by, filter) => exploreWarehouse(address, { by, filter, timeZone });
  for (const by of [['model'], ['meta:severity', 'tool']])
    expect(figures(await explore(by))).toEqual(figures(await both.store.explore({ by, timeZone })));
  expect((await explore(['model'], 'store:desk')).total).toEqual((await two.store.explore({ by: ['model'] })).total);

  const { rows, notes } = await explore(['store', 'status'], 'store:desk OR suite:review');
  expect(rows.find(({ key }) => key.join() === 'ci,failed')).toMatchObject({
    store: 'ci',
    url: 'https://ci.example/runs?filter=suite%3Areview+status%3Afailed',
  });
  expect(rows.find(({ key }) => key[0] === 'desk')).toMatchObject({ store: 'desk', url: null });
  expect(notes.join()).toMatch(/holds 2 stores.*no --url: desk/);
  expect((await explore(['status'], 'status:failed')).rows).toMatchObject([{ store: null, url: null }]);
  expect((await explore(['cause'], 'store:desk status:failed')).rows[0].labels[0]).toMatch(/ \([0-9a-f]+\)$/);

  const [{ id }] = await one.runs('case:sql-1');
  const moved = await pushStore(one.store, address, { name: 'ci', url: 'https://new.example', text: true });
  expect(moved.runs).toMatchObject({ sent: 5, unpacked: 0 });
  expect((await pushStore(one.store, address, { name: 'ci', text: true })).runs.sent).toBe(0);
  expect(await selectRows(address, "select url from runs where case_id = 'sql-1'")).toEqual([
    [`https://new.example/runs/${id}`],
  ]);

  await pushStore(both.store, address, { name: 'both' });
  expect((await explore(['store'])).notes).toContain('A run counts in each store that holds it, which adds 6 here.');
});

test('what the warehouse cannot answer is refused by name, and a query only reads, within its limits', async () => {
  const [address, { store }] = [await postgres.createDatabase(), await imported(TABLE_FILES)];
  await expect(selectRows(address, 'select 1')).rejects.toThrow('Nothing has been pushed');
  await pushStore(store, address, { name: 'ci' });
  const refused = {
    timeout: 'a search for "timeout"',
    'batch:latest': 'batch:latest',
    'took:Bash:1s-': 'took:',
    'paired:"model:a"': 'paired:',
    'shared:"model:a"': 'shared:',
    'spent:cost': 'spent:',
    'error==Bash': 'error==',
  };
  for (const field of ['cause', 'sign', 'source', 'offered', 'scan']) refused[`${field}:x`] = `${field}:`;
  for (const [filter, name] of Object.entries(refused))
    await expect(exploreWarehouse(address, { by: ['model'], filter })).rejects.toThrow(`can't answer ${name}.`);
  await expect(exploreWarehouse(address, { by: ['scan:tested'] })).rejects.toThrow("can't answer scan:tested.");
  await expect(exploreWarehouse(address, { by: ['model', 'sign:x'] })).rejects.toThrow("can't answer sign:.");

  for (const filter of ['', 'status:failed']) {
    await expect(selectRows(address, 'delete from runs', { filter })).rejects.toThrow('can only read');
    for (const query of [
      'select 1; commit; delete from runs',
      'with gone as (delete from spoor.runs returning 1) select * from gone',
      'select * into copied from runs',
    ])
      await expect(selectRows(address, query, { filter })).rejects.toThrow('The query failed');
  }
  await expectCopy(address, 'ci', store);
  await expect(selectRows(address, 'select pg_sleep(60)', { timeout: 0.1 })).rejects.toThrow('time limit of 0.1 s');
  await expect(selectRows(address, 'select cost_us from runs')).rejects.toThrow(
    /"cost_us" does not exist.*runs.cost_usd/,
  );
  await expect(selectRows(address, 'select 1', { mask: true })).rejects.toThrow('Push with --mask');
  const { answer } = await queryWarehouse(address, {
    query: 'select generate_series(1, 1e9) as n',
    limit: 1001,
    offset: 5,
  });
  expect([answer.columns, answer.rows.length, answer.rows[0], answer.truncated]).toEqual([['n'], 1001, [6], true]);
});

test("the manual's commands run", async () => {
  const { env, folder } = await imported(TABLE_FILES);
  const options = { cwd: folder, env: { ...env, SPOOR_WAREHOUSE: await postgres.createDatabase() }, encoding: 'utf8' };
  const commands = readFileSync('docs/warehouse.md', 'utf8').match(/(?<=^spoor )(?:push|explore|sql) .*/gm);
  expect(commands.map((line) => execSync(`"${process.execPath}" "${BIN}" ${line}`, options))).toEqual([
    expect.stringContaining('as "ci": 5 runs and 5 results sent'),
    expect.stringMatching(/^ci +claude-haiku-4-5 +6 .* https:\/\/spoor-ci.example.com\/runs\?filter=model/m),
    expect.stringMatching(/^ci +Bash +0.5$/m),
  ]);
});
