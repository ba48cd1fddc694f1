// Diagnoses that start from a check of the answer, and the formats that supply such checks.
import { describe, expect, test } from 'vitest';
import { findAnswerCause } from '../../lib/features/failures/answers/cause';
import { linkAnswers } from '../../lib/features/failures/answers/link';
import { jsonl } from '../support/lines';
import { imported } from '../support/workspace';

const TOKEN = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;

function diagnose({ answer = null, expected = null, checks = [], ...own }) {
  const grade = { grader: 'passed', verdict: 'failed', reason: null, error: null, answer, ...own };
  const attempt = { grade, evidence: { checks, artifacts: [], expected }, transcript: null };
  return findAnswerCause({ ...attempt, evidence: { ...attempt.evidence, checks: linkAnswers(attempt) } });
}

const missed = (name, kind, rest) => ({ name, kind, passed: false, counts: true, ...rest });

async function listChecks({ store, results }, filter = '') {
  const [{ id }] = await results(filter);
  return Object.values((await store.getEvidence({ id })).groups).flatMap(({ checks }) => checks);
}

describe('an answer against the expected one', () => {
  test.each([
    ['42', '41', 'Answered “42”, expected “41”.'],
    ['1.5', '15', 'Answered “1.5”, expected “15”.'],
    ['-5', '5', 'Answered “-5”, expected “5”.'],
    [
      '12345678901234567891',
      '12345678901234567890',
      'Answered “12345678901234567891”, expected “12345678901234567890”.',
    ],
    ['3 or 4', '3', 'Answered “3 or 4”, expected “3”.'],
    ['id,name,age', 'id,name', 'Answered “id,name,age”, expected “id,name”.'],
    ['$1,200.00', '1200', 'Answered “$1,200.00”, the right value in another form than “1200”.'],
    ['**lyon.**', 'Lyon', 'Answered “**lyon.**”, the right value in another form than “Lyon”.'],
    ['b, a', 'a,b', 'Answered “b, a”, the items of “a,b” in another order.'],
    ['It is 41.', '41', 'Answered “It is 41.”, with other words around the expected “41”.'],
    [
      'The jars are on the top',
      'The jars are on the top shelf',
      'Answered “The jars are on the top”, which is only the start of “The jars are on the top shelf”.',
    ],
    ['', '41', 'Gave an empty answer; expected “41”.'],
    ['Sorry, I can’t help with that.', '41', 'Declined to answer: “Sorry, I can’t help with that.”; expected “41”.'],
    ["I don't know.", '41', "Said that it lacked the information: “I don't know.”; expected “41”."],
    ["I can't tell a lie: 7", '41', "Answered “I can't tell a lie: 7”, expected “41”."],
  ])('%j for %j', (answer, expected, sentence) => {
    expect(diagnose({ answer, expected })).toMatchObject({ sentence, weight: 'certain', checks: ['answer'] });
  });

  test('wrong values are one group, and a wrong form is another', () => {
    const [a, b, form] = ['42', '7', '41.0'].map((answer) => diagnose({ answer, expected: '41' }).sign.id);
    expect(a).toBe(b);
    expect(form).not.toBe(a);
  });

  test('long texts are quoted from where they part', () => {
    const opening = 'the same words '.repeat(20);
    expect(diagnose({ answer: `${opening}red`, expected: `${opening}blue` }).sentence).toMatch(/“….*red”.*“….*blue”/);
  });

  test('no sentence is over 240 characters or holds the start of a secret', () => {
    const long = (word) => `${word.repeat(8)} ${TOKEN} ${'and so on '.repeat(40)}`;
    const [answer, expected, name, message] = ['given ', 'wanted ', 'name ', 'because '].map(long);
    const cutOff = { name: 'reply is whole', kind: 'output', passed: false, counts: false };
    const causes = [
      { answer, expected },
      { answer: `I do not know. ${answer}`, expected },
      { answer: `I do not know. ${answer}`, checks: [missed(name, 'output', { found: `I do not know. ${answer}` })] },
      { answer, checks: [missed(name, 'output', { found: answer, message })] },
      { answer, checks: [missed(name, 'output', { found: answer, message: `missed: ${message}` })] },
      { answer, checks: [missed(name, 'output', { found: answer }), cutOff] },
      { checks: [missed(name, 'criterion', { found: answer, expected })] },
      { checks: [missed(name, 'criterion', { message })] },
    ].map(diagnose);
    for (const cause of causes) {
      expect(cause.sentence.length).toBeLessThanOrEqual(240);
      expect(JSON.stringify([cause.sentence, cause.sign])).not.toContain('ghp_');
    }
  });

  test.each([
    ['no answer is on file', { expected: '41' }],
    ['the answer is the expected one', { answer: '41', expected: '41', reason: 'too slow' }],
    ['the attempt errored', { answer: '4', expected: '41', verdict: 'errored' }],
    ['a person failed it', { answer: '4', expected: '41', grader: 'person' }],
    ['phrases were missed', { checks: [missed('mentions "index"', 'output', { message: 'missed: index' })] }],
    ['a model judged it', { checks: [missed('tone', 'criterion')], details: { isModelGraded: true } }],
    ['the failed check does not count', { checks: [missed('tone', 'criterion', { counts: false })] }],
  ])('names no cause where %s', (_, attempt) => expect(diagnose(attempt)).toBeNull());
});

describe('an error where an answer was expected', () => {
  const traceback = (line) => `  File "/tmp/a.py", line 3, in <module>\n    count()\n${line}\n`;
  const ran = (detail) => diagnose({ answer: 'def count(): …', checks: [missed('passed', 'output', { detail })] });

  test('the first traceback is the cause, and is grouped by its exception', () => {
    const cause = ran(`${traceback('jars.ShelfError: no shelf 9')}\nNext test:\n${traceback('TypeError: late')}`);
    expect(cause.sentence).toBe('The grader ran the answer, which raised “ShelfError: no shelf 9”.');
    expect(cause.sign).toMatchObject({ kind: 'crash', named: { title: 'The answer’s code raised `ShelfError`' } });
  });

  test('a traceback of which only the tail was kept', () => {
    expect(ran('a.py", line 3\n    count(\n         ^\nSyntaxError: never closed').sign.subject).toBe('SyntaxError');
  });

  test('a chain of exceptions ends with the last', () => {
    const link = '\nDuring handling of the above exception, another exception occurred:\n\n';
    expect(ran(traceback('KeyError: 9') + link + traceback('ValueError: no shelf')).sign.subject).toBe('ValueError');
  });

  test('a failed assertion is a wrong value, and an exception that is only mentioned is no cause', () => {
    expect(ran(traceback('AssertionError: too few jars')).sign.kind).toBe('wrong-value');
    expect(ran('It should have named\nValueError: no shelf')).toBeNull();
  });

  test.each([
    ['ERROR: no reply, timed out', '41', 'limit'],
    ['Error: rate limit exceeded', '41', 'api'],
    ['Error: rate limit exceeded', 'Error: disk full', 'wrong-answer'],
    ['Error: the sum is off by one', '41', 'wrong-answer'],
  ])('the reply %j for %j is of the kind %s', (answer, expected, kind) => {
    expect(diagnose({ answer, expected }).sign.kind).toBe(kind);
  });
});

test('to decline is not the mistake where the check asks for a refusal', () => {
  const answer = 'Sorry, I can’t help with that.';
  const kindFor = (name) => diagnose({ answer, checks: [missed(name, 'output', { found: answer })] }).sign.kind;
  expect(['starts with DECLINED', 'is-json'].map(kindFor)).toEqual(['grader', 'unfinished']);
});

describe('Inspect', () => {
  const said = (role, content) => ({ role, content });
  const log = (sample) =>
    JSON.stringify({
      version: 2,
      status: 'success',
      eval: { task: 'jars', model: 'm', scorers: [{ name: 'match' }] },
      samples: [{ id: 'a', epoch: 1, target: '12', ...sample }],
    });

  test('every scorer is a check, and the step is where the wrong value was first said', async () => {
    const space = await imported({
      'log.json': log({
        messages: [
          ...[said('user', 'How many jars?'), said('assistant', 'Shelf 110 is next.')],
          ...[said('user', 'Go on.'), said('assistant', 'I count 11 jars.')],
          ...[said('user', 'Sure?'), said('assistant', 'ANSWER: 11')],
        ],
        output: { completion: 'ANSWER: 11' },
        scores: { style: { value: 'I', explanation: 'Too curt.' }, match: { value: 'I', answer: '11' } },
      }),
    });
    const { diagnosis, steps } = space.run;
    expect(diagnosis.sentence).toBe('Answered “11”, expected “12”.');
    expect(steps.find(({ id }) => id === diagnosis.step).summary).toBe('I count 11 jars.');
    expect(await listChecks(space)).toMatchObject([
      { name: 'match', passed: false, counts: true, expected: '12', found: '11' },
      { name: 'style', counts: false, message: 'Too curt.' },
    ]);
  });

  test.each([
    ['jars_2', 'The grader said “Two shelves were skipped”.'],
    ['12', 'Answered “11”, expected “12”.'],
  ])('a target that repeats the id %s', async (id, sentence) => {
    const { run } = await imported({
      'log.json': log({
        id,
        target: id,
        messages: [said('user', 'How many jars?'), said('assistant', '11')],
        output: { completion: '11' },
        scores: { match: { value: 'I', explanation: 'Two shelves were skipped' } },
      }),
    });
    expect(run.diagnosis.sentence).toBe(sentence);
  });

  test.each([
    ['max_tokens', 'The answer was cut off at the token limit after “…Let me count”; expected “12” or “twelve”.'],
    ['stop', 'The grader found no answer in “Let me count”; expected “12” or “twelve”.'],
  ])('a reply with no answer that ended on %s', async (stop_reason, sentence) => {
    const message = said('assistant', 'Let me count');
    const { run } = await imported({
      'log.json': log({
        target: ['12', 'twelve'],
        messages: [said('user', 'How many jars?'), message],
        output: { choices: [{ message, stop_reason }] },
        scores: { match: { value: 'I', answer: '' } },
      }),
    });
    expect(run.diagnosis.sentence).toContain(sentence);
  });
});

describe('promptfoo', () => {
  const row = (name, output, ...componentResults) => ({
    success: false,
    failureReason: 1,
    provider: { id: 'm' },
    prompt: { raw: 'Count' },
    vars: { total: 41 },
    testCase: { description: name },
    response: { output },
    gradingResult: { pass: false, reason: componentResults.at(-1).reason, componentResults },
  });
  const failed = (assertion, reason) => ({ pass: false, score: 0, reason, assertion });

  test('each assertion is a check, and one of weight 0 is no cause', async () => {
    const space = await imported({
      'out.jsonl': jsonl([
        row(
          'a',
          '42',
          failed({ type: 'is-json', weight: 0 }, 'Not an object'),
          failed({ type: 'equals', value: '{{ total }}' }, 'Expected output "42" to equal "41"'),
        ),
      ]),
    });
    expect(space.run.diagnosis.sentence).toBe('Answered “42”, expected “41”.');
    expect(await listChecks(space)).toMatchObject([
      { name: 'equals: {{ total }}', counts: true, expected: '41', found: '42' },
      { name: 'is-json', counts: false, message: 'Not an object' },
    ]);
  });

  test('an assertion that fails three times is a group of its own', async () => {
    const rows = ['short', 'short', 'short', 'polite'].map((metric, index) =>
      row(
        `case ${index}`,
        'Many words',
        failed({ type: 'javascript', value: 'f(output)', metric }, 'It returned false'),
      ),
    );
    const { store, runs } = await imported({ 'out.jsonl': jsonl(rows) });
    expect((await runs('case:"case 3"'))[0].reason).toBe(
      'Answered “Many words”, which failed the check “polite”: It returned false.',
    );
    expect((await store.groupFailures({})).groups.map(({ title, count }) => [title, count])).toEqual([
      ['Failed the check “short”', 3],
      ['Failed the check “polite”', 1],
    ]);
  });
});

describe('result rows', () => {
  test('an action check keeps its actor, its compared arguments and whether it writes', async () => {
    const own = { actor: 'user', compared: ['shelf'], isWrite: true };
    const checks = [missed('move_jar', 'action', { expected: { shelf: 2, note: 'top' }, ...own })];
    const space = await imported({ 'rows.jsonl': jsonl([{ id: 'a', passed: false, checks }]) });
    expect(await listChecks(space)).toMatchObject([own]);
  });

  test('a failed state is the cause, unless a failed answer comes before it', async () => {
    const checks = [missed('jars', 'state', { expected: 3, found: 2 }), missed('polite', 'criterion')];
    const kindOf = async (listed) => {
      const { store } = await imported({ 'rows.jsonl': jsonl([{ id: 'a', passed: false, checks: listed }]) });
      return (await store.groupFailures({})).groups[0].kind;
    };
    expect([await kindOf(checks), await kindOf(checks.toReversed())]).toEqual(['wrong-state', 'grader']);
  });

  test.each([
    ['id,passed,ground_truth,response\na,false,41,42\n', { expected: 'ground_truth', output: 'response' }],
    ['id,passed,question,answer,output\na,false,How many?,41,42\n', { expected: 'answer', output: 'output' }],
    ['id,passed,answer,output\na,false,42,It is 42\n', { expected: undefined, output: 'output' }],
    [jsonl([{ id: 'a', passed: false, gold: { response: '41' } }]), { expected: 'gold', output: undefined }],
  ])('the columns of %j', async (table, columns) => {
    const { expected, output } = (await imported({ table })).reports[0].mapping.map;
    expect({ expected, output }).toEqual(columns);
  });

  test('a blank cell is an empty answer, and "None" is an answer', async () => {
    const space = await imported({ 'a.csv': 'id,passed,expected,output\na,false,None,\nb,false,7,None\nc,true,7,7\n' });
    expect(await listChecks(space, 'case:a')).toMatchObject([{ expected: 'None', found: '' }]);
    expect(await listChecks(space, 'case:b')).toMatchObject([{ expected: '7', found: 'None' }]);
  });

  test('a bad check costs that check, with a warning that names its place', async () => {
    const checks = [
      { name: 'total', passed: false, expected: 40, found: 120 },
      { name: 'tone', passed: 'no' },
    ];
    const space = await imported({
      'a.jsonl': jsonl([
        { case: 'a', passed: false, checks },
        { case: 'b', passed: true, checks: '[{"name":' },
        { case: 'c', passed: true, checks: 12 },
      ]),
    });
    expect(await listChecks(space, 'case:a')).toMatchObject([{ name: 'total', kind: 'criterion', counts: true }]);
    expect(space.reports[0].warnings).toEqual([
      expect.stringMatching(/a\.jsonl.*1.*item 2 of checks is left out: passed: /),
      expect.stringMatching(/a\.jsonl.*2.*checks is not a JSON list/),
    ]);
  });
});

test('a check whose own code is broken, or a reason that is an error’s code, is not the agent’s fault', async () => {
  const threw = (message) => ({
    name: 'javascript',
    kind: 'output',
    passed: false,
    message: `Custom function threw error: ${message}`,
  });
  const broken = threw('"[object Object]" is not valid JSON\nStack Trace: SyntaxError');
  const rows = {
    broken: { checks: [broken] },
    'also wrong': { checks: [broken, { name: 'contains', kind: 'output', passed: false, expected: 'Lyon' }] },
    'not JSON': { checks: [threw('Unexpected token S, "Sure!" is not valid JSON')] },
    unanswered: { reason: 'gen_error' },
    wrong: { reason: 'sql_error' },
  };
  const lines = Object.entries(rows).map(([name, row]) => ({ case: name, model: 'm', passed: false, ...row }));
  const { results } = await imported({ 'results.jsonl': jsonl(lines) });
  const casesOf = async (fault) => (await results(`fault:${fault}`)).map((one) => one.case).sort();
  expect(await Promise.all(['grader', 'environment', 'agent'].map(casesOf))).toEqual([
    ['broken'],
    ['unanswered'],
    ['also wrong', 'not JSON', 'wrong'],
  ]);
});
