// Runs that are mostly talk, for the tests of the conversation view and of Find.
import { jsonl, toolUse, transcript } from './lines.js';

/** Each turn is a question and an answer of three paragraphs. */
export const turns = (log, from, to) =>
  Array.from({ length: to - from + 1 }, (_, index) => {
    const turn = from + index;
    const answer = `Answer **${turn}** begins.\n\n${'It goes on for a while. '.repeat(12)}\n\nAnswer ${turn} ends.`;
    return [log.prompt(`Question ${turn}`), log.reply(answer)];
  });

/** 30 turns. Step 5 is a look-up, 6 starts a subagent (steps 7 to 9), and 36 is a refund that fails its check. */
export function helpDesk(id) {
  const log = transcript(id);
  const start = [
    turns(log, 1, 2),
    log.call('get_order', { order: '5521' }, '{"state":"delivered"}'),
    log.reply(toolUse('task', 'Task', { description: 'Check stock', subagent_type: 'scout', prompt: 'Count lamps' })),
  ];
  const scout = transcript(id, { agentId: 'x' });
  const nested = [
    scout.prompt('Count lamps'),
    scout.call('count_stock', {}, 'No shelf', { isError: true }),
    scout.reply('Nine lamps'),
  ];
  const lines = [
    start,
    nested.flat().map(({ agentId: _, ...line }) => ({ ...line, timestamp: start.at(-1).timestamp })),
    log.answer('task', 'Nine'),
    turns(log, 3, 15),
    log.call('issue_refund', { amount: 120 }),
    turns(log, 16, 30),
  ];
  const checks = [{ name: 'issue_refund', kind: 'action', passed: false, counts: true, expected: { amount: 40 } }];
  const artifacts = [{ name: 'out.txt', kind: 'verifier', text: 'paid the wrong\n  amount' }];
  return {
    [`${id}.jsonl`]: jsonl(lines),
    [`${id}-rows.jsonl`]: jsonl([{ suite: 'desk', case: id, passed: false, session_id: id, checks, artifacts }]),
  };
}
