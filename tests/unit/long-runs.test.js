import { expect, test } from 'vitest';
import { LONG_RUN_STEPS } from '../../lib/derive/rows/step-blocks';
import { jsonl, transcript } from '../support/lines';
import { imported } from '../support/workspace';

test('a long run opens at any step with what the whole run holds there', async () => {
  const say = transcript('aaaaaaaa-2222-4333-8444-555555555555');
  const calls = Array.from({ length: LONG_RUN_STEPS }, (_, n) =>
    say.call('Bash', { command: `echo ${n}` }, `said ${n}`),
  );
  const { store, run } = await imported({ 'long.jsonl': jsonl([say.prompt('Count'), calls]) });
  for (const number of [1, 250, 251, LONG_RUN_STEPS + 1]) {
    const step = run.steps[number - 1];
    for (const name of [step.id, String(number)]) {
      const {
        steps,
        calls: _,
        evidence: __,
        stepCount,
        isMostlyTalk,
        ...rest
      } = await store.openRun({ id: run.id, step: name });
      expect(run).toMatchObject(rest);
      expect(stepCount).toBe(LONG_RUN_STEPS + 1);
      expect(isMostlyTalk).toBe(false);
      expect(steps).toContainEqual(step);
      expect(steps.length).toBeLessThan(300);
      if (number > 1) expect((await store.getStep({ id: run.id, step: name })).output.text).toBe(`said ${number - 2}`);
    }
  }
  expect(await store.getStep({ id: run.id, step: String(LONG_RUN_STEPS + 2) })).toBeNull();
  expect(await store.getStep({ id: run.id, step: 'nowhere' })).toBeNull();
});
