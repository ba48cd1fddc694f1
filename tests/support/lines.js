// Builders for small streams and transcripts.
export const MODEL = 'claude-haiku-4-5';
export const T0 = Date.parse('2026-03-02T10:00:00Z');

export const jsonl = (records) =>
  `${records
    .flat(Infinity)
    .map((record) => (typeof record === 'string' ? record : JSON.stringify(record)))
    .join('\n')}\n`;

export const usage = (input = 10, output = 5, cacheRead = 0, cacheWrite = 0) => ({
  input_tokens: input,
  output_tokens: output,
  cache_read_input_tokens: cacheRead,
  cache_creation_input_tokens: cacheWrite,
});

export const modelUsage = (inputTokens, outputTokens, costUSD, model = MODEL) => ({
  [model]: { inputTokens, outputTokens, cacheReadInputTokens: 0, cacheCreationInputTokens: 0, costUSD },
});

export const text = (words) => ({ type: 'text', text: words });
export const toolUse = (id, name, input) => ({ type: 'tool_use', id, name, input });

/** Each line is a second after the last, and follows from it. `envelope` makes it a stream's or a transcript's. */
function speaker(session, start, envelope) {
  let count = 0;
  const line = (type, fields) => {
    count++;
    return {
      type,
      uuid: `${session}-line-${count}`,
      timestamp: new Date(start + count * 1000).toISOString(),
      ...envelope(count),
      ...fields,
    };
  };
  const reply = (content, { id, model = MODEL, tokens = usage(), stop = 'end_turn', ...fields } = {}) =>
    line('assistant', {
      message: {
        id: id ?? `msg_${session}_${String(count).padStart(12, '0')}`,
        role: 'assistant',
        model,
        content: [typeof content === 'string' ? text(content) : content].flat(),
        stop_reason: stop,
        usage: tokens,
      },
      ...fields,
    });
  const answer = (id, content, { isError = false, ...fields } = {}) =>
    line('user', {
      message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }] },
      ...fields,
    });
  return {
    line,
    reply,
    answer,
    prompt: (content, fields) => line('user', { message: { role: 'user', content }, ...fields }),
    /** A tool call and its result. */
    call(name, input, output = 'ok', options = {}) {
      const id = `toolu_${session}_${count}`;
      return [reply(toolUse(id, name, input)), answer(id, output, options)];
    },
  };
}

export function transcript(sessionId, { cwd = '/home/dev/shop', start = T0, agentId } = {}) {
  const name = agentId ? `${sessionId}-${agentId}` : sessionId;
  const envelope = (count) => ({
    sessionId,
    cwd,
    isSidechain: Boolean(agentId),
    agentId,
    parentUuid: count > 1 ? `${name}-line-${count - 1}` : null,
  });
  return speaker(name, start, envelope);
}

export function stream(sessionId, { start = T0 } = {}) {
  const say = speaker(sessionId, start, () => ({ session_id: sessionId }));
  return {
    ...say,
    init: (fields) =>
      say.line('system', {
        subtype: 'init',
        cwd: '/home/dev/shop',
        model: MODEL,
        tools: ['Bash', 'Read', 'Write'],
        ...fields,
      }),
    result: (fields) => say.line('result', { subtype: 'success', is_error: false, ...fields }),
  };
}

/** A whole, ordinary stream: one command and an answer. */
export function simpleRun(
  sessionId,
  { cost = 0.01, start, labels, command = 'npm test', output = 'ok', isError, result, model = MODEL } = {},
) {
  const run = stream(sessionId, { start });
  const lines = [
    run.init({ model }),
    run.call('Bash', { command }, output, { isError }),
    run.reply('Done.'),
    run.result({ total_cost_usd: cost, ...result }),
  ];
  return jsonl([labels ? { type: 'spoor', ...labels } : [], lines]).replaceAll(MODEL, model);
}
