import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { term } from '../../lib/filter/edit';
import { quote } from '../../lib/filter/tokens';
import { isUserError } from '../../lib/util/errors';
import { hostileFiles } from '../support/hostile';
import { jsonl, simpleRun } from '../support/lines';
import { imported, workspace } from '../support/workspace';

describe('in a terminal', () => {
  // It clears the screen, sets the title, makes a link, rings, and starts a line of its own.
  const spoil = (place) =>
    `${place}\u001b[2J\u001b]0;x\u0007\u001b]8;;https://links.invalid\u001b\\\u009b2J\u0008\u007f\r\nFORGED`;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what must not be there
  const DRIVES_TERMINAL = /.{0,30}(?:[\u0000-\u0009\u000b-\u001f\u007f-\u009f]|\nFORGED)/;

  test('text from files drives nothing, and starts no line', async () => {
    const { cli, write } = await workspace();
    for (const [name, content] of Object.entries(hostileFiles(spoil))) write(`logs/${name}`, content);
    write('logs/notes\u001b[2J.txt', spoil('notes'));
    write('spoor.yaml', 'contracts:\n  writeWithin: ["."]\n  blockedCommands: ["make"]\ngate:\n  minPassRate: 0.9\n');
    write('policy.json', '{"permissions":{"allow":["Read"],"deny":["Bash"]}}');
    const commands = [
      ['import logs', 'noise'],
      ['stats', 'modela'],
      ['runs', 'case1'],
      ['runs --json', 'case1'],
      ['failures', 'failed'],
      ['bench --by severity', 'fact'],
      ['compare model:modela* model:modelb*', 'modelb'],
      ['permissions report', 'tool'],
      ['permissions replay --policy policy.json', 'make'],
      ['permissions suggest --include-failed', 'make'],
      ['check', 'case1'],
    ];
    for (const [command, shown] of commands) {
      const { stdout, stderr } = await cli(command.split(' '));
      expect.soft(stdout + stderr, command).toContain(shown);
      expect.soft(DRIVES_TERMINAL.exec(stdout + stderr)?.[0], command).toBeUndefined();
    }
  });
});

describe('in a query', () => {
  const TEXTS = [
    "x' OR '1'='1",
    "'; DROP TABLE runs; --",
    'a" OR "b',
    'NEAR(alpha beta)',
    'alpha OR gamma',
    'NOT alpha',
    '100%',
    'a_c',
    '[a-z]bc',
    'ab?',
    'back\\',
    'status:failed',
    '-minus, comma',
    '$.path[0]',
    '__proto__',
  ];

  test('a label selects itself alone', async () => {
    const rows = [...TEXTS, 'abc', '1000'].map((text) => ({
      suite: text,
      case: text,
      model: text,
      variant: text,
      batch: text,
      tags: [text],
      metadata: { kind: text },
      passed: true,
    }));
    const { results } = await imported({ rows: jsonl(rows) });
    for (const text of TEXTS) {
      const filters = ['suite', 'case', 'model', 'variant', 'batch', 'tag'].map((field) => term(field, text));
      for (const filter of [...filters, term('meta', `kind=${text}`)])
        expect
          .soft(
            (await results(filter)).map((result) => result.case),
            filter,
          )
          .toEqual([text]);
    }
  });

  test("a search takes the index's operators for words", async () => {
    const outputs = { operators: 'near alpha beta; alpha or gamma; not alpha; text delta', plain: 'beta alpha delta' };
    const { ids } = await imported(
      Object.fromEntries(Object.entries(outputs).map(([id, output]) => [id, simpleRun(id, { output })])),
    );
    for (const text of ['NEAR(alpha beta)', 'alpha OR gamma', 'NOT alpha', '{text}: delta', 'alpha" OR "gamma'])
      expect.soft(await ids(quote(text)), text).toEqual(['operators']);
    expect(await ids('alpha OR gamma')).toEqual(['operators', 'plain']);
    expect(await ids('^delta')).toEqual(['operators', 'plain']);
  });

  test('any filter is answered or refused in words, and changes nothing', async () => {
    const { store, stats, run } = await imported(hostileFiles((place) => `${place}' OR "1"; --`));
    const fields =
      'case model tool command meta cause sign broke id source cost took after batch has denied constructor';
    const piece = fc.constantFrom(...TEXTS, ...'"\'*,-:>=\\()^ \0\ud800', '1e999', '__proto__', 'latest');
    const field = fc.constantFrom('', '', '-', ...fields.split(' ').map((name) => `${name}:`));
    const filters = fc.tuple(field, fc.array(piece, { maxLength: 4 }), fc.boolean());
    for (const [name, pieces, isQuoted] of fc.sample(filters, { seed: 1, numRuns: 300 })) {
      const filter = name + (isQuoted ? quote(pieces.join('')) : pieces.join(''));
      for (const query of ['listRuns', 'listResults']) {
        const fault = await store[query]({ filter }).then(
          () => null,
          (error) => (isUserError(error) ? null : error.message),
        );
        expect.soft(fault, `${query} ${JSON.stringify(filter)}`).toBeNull();
      }
    }
    expect([await store.stats(), await store.getRun({ id: run.id })]).toEqual([stats, run]);
  });
});
