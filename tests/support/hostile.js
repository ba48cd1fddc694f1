// Files in which every piece of free text tries to be something else: markup, SQL, a terminal's commands.
import { jsonl, stream } from './lines';

/** `spoil` makes the hostile text for a place, given its name. Two models try two cases, and fail in turn. */
export function hostileFiles(spoil) {
  const files = {};
  const rows = [];
  for (const [index, [model, name]] of ['a', 'b'].flatMap((one) => [1, 2].map((other) => [one, other])).entries()) {
    const session = `0b6f1d2e-7c1a-4e0b-8d55-00000000000${index}`;
    const run = stream(session);
    const passed = index % 3 === 0;
    const labels = { suite: spoil('suite'), case: spoil(`case${name}`), model: spoil(`model${model}`) };
    files[`run-${index}.jsonl`] = jsonl([
      { type: 'spoor', prompt: spoil('prompt') },
      run.init({ cwd: `/home/dev/${spoil('project')}`, model: labels.model, tools: ['Bash', spoil('offered')] }),
      run.call(spoil('tool'), { [spoil('key')]: spoil('value') }, spoil('output')),
      run.call('WebFetch', { url: `https://pages.invalid/${spoil('url')}` }, spoil('page')),
      run.call('Write', { file_path: `/etc/${spoil('path')}`, content: spoil('content') }),
      run.call('Bash', { command: `make ${spoil('command')}` }, `Error: ${spoil('error')}`, { isError: true }),
      run.reply(spoil('reply'), { model: labels.model }),
      run.line(spoil('type'), {}),
      spoil('noise').replaceAll('\n', ''),
      run.result({ total_cost_usd: 0.01 }),
    ]);
    rows.push({
      ...labels,
      variant: spoil('variant'),
      batch: spoil('batch'),
      tags: [spoil('tag')],
      passed,
      grader: spoil('grader'),
      reason: spoil('reason'),
      output: spoil('answer'),
      scores: { [spoil('score')]: 0.5 },
      metadata: { severity: spoil('fact'), [spoil('name')]: 'x' },
      details: { criteria: [{ name: spoil('criterion'), score: 0.5, reasoning: spoil('reasoning') }] },
      session_id: session,
    });
  }
  return { ...files, 'rows.jsonl': jsonl([rows, { ...rows[1], case: spoil('case3'), session_id: null }]) };
}
