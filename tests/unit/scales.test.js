import { describe, expect, test } from 'vitest';
import { toImportOptions } from '../../lib/ingest/options';
import { jsonl } from '../support/lines';
import { imported, workspace } from '../support/workspace';

const RATINGS = { best: [5, 4, 5, 5, 4, 5], close: [4, 5, 5, 4, 4, 5], worst: [1, 1, 1, 1, 1, 1] };

const toRows = (ratings, column = 'score') =>
  jsonl(
    Object.entries(ratings).flatMap(([model, scores]) =>
      scores.map((score, index) => ({ id: `q${index}`, model, [column]: score })),
    ),
  );
const rank = async ({ store }) => (await store.bench({})).suites[0];
const compare = ({ store }, a, b) => store.compare({ baseline: `model:${a}`, candidate: `model:${b}` });
const countPasses = async ({ arms }) => Object.fromEntries((await arms()).map((arm) => [arm.model, arm.passed]));

describe('a column has one scale', () => {
  test.each([
    [[1, 5], [1, 3, 5], 3],
    [[0, 10], [0, 1, 9], 1],
    [[0, 100], [1, 70, 85.5], 70],
    [[-2, 2], [-2, 0, 2], 0],
  ])('%j has no verdicts until a threshold on it is given', async (scale, scores, threshold) => {
    const files = { 'a.jsonl': toRows({ m: scores }) };
    const space = await imported(files);
    expect(space.reports[0]).toMatchObject({ mapping: { scale }, warnings: [expect.stringContaining('--threshold')] });
    expect(await space.arms()).toMatchObject([
      { unscored: 3, passRate: null, meanScore: (scores[0] + scores[1] + scores[2]) / 3 },
    ]);
    await space.cli(['import', 'a.jsonl', `--threshold=${threshold}`]);
    expect(await space.arms()).toMatchObject([{ results: 3, passed: 2, failed: 1 }]);
    expect((await rank(space)).scoreBoard).toBeUndefined();
  });

  test('a file of lowest ratings takes its scale from the others, the threshold, the flag or its name', async () => {
    const files = { 'r_best.jsonl': toRows({ best: RATINGS.best }), 'r_worst.jsonl': toRows({ worst: RATINGS.worst }) };
    expect(await countPasses(await imported(files))).toEqual({ best: 0, worst: 0 });
    expect(await countPasses(await imported(files, { threshold: 5 }))).toEqual({ best: 4, worst: 0 });
    expect(await countPasses(await imported({ a: toRows({ worst: RATINGS.worst }, 'rating') }))).toEqual({ worst: 0 });

    const space = await workspace();
    for (const [name, rows] of Object.entries(files)) await space.add({ [name]: rows }, { suite: 's' });
    expect(await rank(space)).toMatchObject({
      sentence: expect.stringMatching(/^best has the highest mean score/),
      warnings: [expect.stringContaining('Only 6 of 12 scores have a verdict')],
    });
    await space.cli(['import', 'r_worst.jsonl', '--scale', '1-5']);
    expect(await countPasses(space)).toEqual({ best: 0, worst: 0 });
  });

  test.each([
    [[1, 3, 5], 0.7, 'the threshold 0.7 is not on the scale of 1 to 5'],
    [[0.2, 0.9], 70, 'the threshold 70 is not on the scale of 0 to 1'],
  ])('%j refuses the threshold %d', async (scores, threshold, message) => {
    const { reports, stats } = await imported({ a: toRows({ m: scores }) }, { threshold });
    expect([reports[0].error, stats.results]).toEqual([expect.stringContaining(message), 0]);
  });

  test("an Inspect scorer's lowest rating is no pass", async () => {
    const log = {
      version: 2,
      status: 'success',
      eval: {
        task: 't',
        model: 'm',
        task_id: 'a',
        run_id: 'b',
        created: '2026-01-01T00:00:00Z',
        dataset: {},
        config: {},
      },
      results: { scores: [{ name: 'judge', scorer: 'judge', metrics: { mean: { value: 3 } } }] },
      samples: [1, 5].map((value) => ({
        id: value,
        epoch: 1,
        input: 'Hi',
        messages: [],
        scores: { judge: { value } },
      })),
    };
    const space = await imported({ 'log.json': JSON.stringify(log) });
    expect(await space.arms()).toMatchObject([{ passed: 0, unscored: 2, meanScore: 3 }]);
    await space.importNames(['log.json'], { threshold: 4 });
    expect(await space.arms()).toMatchObject([{ passed: 1, failed: 1 }]);
  });

  test('-1 among ratings is no rating', async () => {
    const space = await imported({ a: toRows({ m: [8, -1, 6] }) });
    expect(await rank(space)).toMatchObject({
      sentence: 'm has a mean score of 7.00 on 2 cases.',
      warnings: ['The means leave out 1 result with no score.'],
    });
  });

  test('decimal commas do not make a share a rating', async () => {
    const space = await imported({ 'a.csv': 'task;score\na;1,000\nb;0,250\n' });
    expect(await space.arms()).toMatchObject([{ passed: 1, failed: 1 }]);
  });

  test.each([{ scale: '5-1' }, { scale: 'five' }, { verdict: ['good'] }, { verdict: ['good=great'] }])(
    '%j is refused',
    (flags) => {
      expect(() => toImportOptions(flags)).toThrow(/^--(scale|verdict) .*: write /);
    },
  );
});

describe('by mean score', () => {
  test('the leaderboard ranks, and ties what it cannot tell apart', async () => {
    const space = await imported({ a: toRows(RATINGS) });
    const { sentence, scoreBoard } = await rank(space);
    expect(sentence).toBe('best has the highest mean score, 4.67, but is too close to tell from close.');
    expect(scoreBoard.arms.map(({ model, standing }) => `${model} ${standing}`)).toEqual([
      'best best',
      'close tied',
      'worst behind',
    ]);
    // 14/3 less t(5) × sd/√6, which is 2.5706 × 0.21082; the scale ends at 5.
    expect(scoreBoard.arms[0].interval).toEqual([expect.closeTo(4.1247, 3), 5]);
    expect((await space.cli(['bench'])).stdout).toMatch(/worst +Behind +1\.00/);
    expect((await space.cli(['report', '--out', '-'])).stdout).toContain('Mean score');
  });

  test('the comparison pairs by case, in both directions', async () => {
    const space = await imported({ a: toRows(RATINGS) });
    const rise = await compare(space, 'worst', 'best');
    expect(rise.sentence).toBe('B scores higher by 3.67: a mean of 4.67 against 1.00.');
    expect(rise.byScore.interval).toEqual([expect.closeTo(3.1247, 3), 4]);
    expect((await compare(space, 'best', 'worst')).byScore.verdict).toBe('worse');
    expect((await compare(space, 'best', 'close')).sentence).toBe(
      "Too close to tell on 6 cases: B's mean score is 4.50 against 4.67.",
    );
    expect((await space.cli(['compare', 'model:best', 'model:close'])).stdout).toContain(
      'Lower in B (2): q0 (−1.00), q3 (−1.00)',
    );
  });

  test('an arm that ran only the easy cases does not win by it', async () => {
    const easy = Array(8).fill(8);
    const space = await imported({ a: toRows({ partial: easy, whole: [...easy.map(() => 9), 2, 2, 2, 2] }) });
    expect((await rank(space)).sentence).toBe(
      'partial has the highest mean score, 8.00, but on the cases they share it loses to whole.',
    );
    expect(await compare(space, 'partial', 'whole')).toMatchObject({
      byScore: { cases: 8, difference: 1, test: 'sign', p: expect.closeTo(2 / 2 ** 8), verdict: 'better' },
      warnings: ['Cases with a score on one side only are left out: 0 in A, 4 in B.'],
    });
  });

  test('a batch that lacks an arm is not better for it', async () => {
    const space = await workspace();
    await space.add({ a: toRows(RATINGS) }, { suite: 's', batch: 'one' });
    await space.add({ b: toRows({ close: RATINGS.close }) }, { suite: 's', batch: 'two' });
    const { sentence } = await space.store.compare({ baseline: 'batch:one', candidate: 'batch:two' });
    expect(sentence).toBe('Too close to tell on 6 cases: both have a mean score of 4.50.');
  });

  test('several metrics are offered, kept, and ranked by the first', async () => {
    const space = await imported({
      'm.csv': 'id,model,bleu,rouge\na,x,0.25,0.5\nb,x,0.75,1\na,y,0.5,0.25\nb,y,1,0.25\n',
    });
    expect(space.reports[0].error).toContain('--metric bleu --metric rouge');
    await space.cli(['import', 'm.csv', '--metric', 'rouge', '--metric', 'bleu']);
    expect(await space.arms()).toMatchObject([
      { model: 'x', passRate: null, scores: { bleu: 0.5, rouge: 0.75 } },
      { model: 'y', passRate: null, scores: { bleu: 0.75, rouge: 0.25 } },
    ]);
  });
});

test('arms with one mean are all highest, and a gap stays within the scale', async () => {
  const space = await imported({ 'a.jsonl': toRows({ a: [10, 2], b: [3, 9] }) });
  expect((await space.cli(['bench'])).stdout.match(/Highest/g)).toHaveLength(2);
  expect((await compare(space, 'a', 'b')).byScore.interval).toEqual([-10, 10]);
});

test('a column of verdicts under an unknown name is pointed out', async () => {
  const rows = [7, 3].map((score, id) => ({ id, model: 'm', score, hard_pass: score > 5 }));
  const { reports } = await imported({ 'a.jsonl': jsonl(rows) });
  expect(reports[0].warnings.join()).toContain('--map passed=hard_pass');
});
