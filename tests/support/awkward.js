// A small store in which a careless link opens the wrong list.
import { jsonl, stream, T0, transcript, usage } from './lines';
import { sketch } from './results';

const DAY = 86_400_000;
export const [SONNET, HAIKU] = ['claude-sonnet-4-6', 'claude-haiku-4-5'];

const SHARED = 'telecom/[mms_issue]airplane_mode_on|bad_network_preference|bad_wifi_calling|break_apn_mms_setting';
/** They differ in the middle, at the end, and by one being the start of another. */
export const LONG_CASES = [
  `${SHARED}|data_mode_off|unseat_sim_card|user_abroad_roaming_enabled_off[PERSONA:Hard]`,
  `${SHARED}|data_saver_on|unseat_sim_card|user_abroad_roaming_enabled_off[PERSONA:Hard]`,
  `${SHARED}|data_saver_on|unseat_sim_card|user_abroad_roaming_enabled_off[PERSONA:Easy]`,
  SHARED,
];
export const ODD_NAMES = ['..', '.', '~..', 'a/b', '50%', '%2F', 'a?b#c', 'back\\slash', 'sho*'];

const denied = (tool) => [`Permission to use ${tool} has been denied.`, { isError: true }];

/** Each stretch is a day's work by one model, and the days between are idle. */
function session(id, cwd, stretches) {
  return jsonl(
    stretches.map(([day, model, calls], index) => {
      const say = transcript(id, { cwd, start: T0 + day * DAY });
      const lines = [say.prompt(`Go on with ${id}`), calls.map((call) => say.call(...call))];
      const reply = say.reply('Done.', { tokens: usage(900, 300, index * 4000, day % 2 ? 0 : 700) });
      const text = jsonl([lines, reply]).replaceAll(HAIKU, model);
      return text.replace(/(-line-|msg_|toolu_)/g, `$1${index}x`).trim();
    }),
  );
}

function attempt(id, { model, start, calls, cost = 0.02 }) {
  const say = stream(id, { start });
  const lines = [
    say.init({ tools: ['Bash', 'Read', 'Task', 'WebFetch'] }),
    calls.map((call) => say.call(...call)),
    say.reply('Done.'),
    say.result({ total_cost_usd: cost }),
  ];
  const text = jsonl(lines).replaceAll(HAIKU, model);
  return start === undefined ? text.replace(/"timestamp":"[^"]*",/g, '') : text;
}

/** Two nights of two models whose names begin alike. The second night lacks a case, and is named like a keyword. */
function listShop() {
  return ['night-1', 'latest'].flatMap((batch, night) =>
    [SONNET, `${SONNET}-fast`].flatMap((model, arm) =>
      LONG_CASES.slice(0, 4 - night * arm).flatMap((name, index) =>
        [1, 2].map((trial) => {
          const passed = (index + night + trial * arm) % 3 > 0;
          const id = `shop-${night}${arm}${index}${trial}`;
          const calls = passed
            ? [['Bash', { command: 'npm test' }]]
            : [['Bash', { command: 'git push' }, ...denied('Bash')]];
          const meta = { metadata: { area: ['sms', 'sms*', 'SMS'][index] } };
          const row = { suite: 'shop', case: name, model, batch, trial, passed, session_id: id, ...meta };
          return { row, text: attempt(id, { model, calls, start: T0 + night * 3 * DAY, cost: 0.02 + arm * 0.05 }) };
        }),
      ),
    ),
  );
}

export function awkwardFiles() {
  const shop = listShop();
  const [ls, failing] = [{ command: 'ls' }, ['No such file', { isError: true }]];
  const dated = { timestamp: new Date(T0 + DAY).toISOString() };
  const odd = ODD_NAMES.flatMap((name) => ({ suite: name, case: name, model: 'm', passed: false, reason: 'Too slow' }));
  const results = [
    shop.map(({ row }) => row),
    odd,
    // One run with two results, an undated run, and results with no run.
    sketch('m', 'PF', { suite: 'shared', session_id: 'twice' }),
    sketch('m*', 'F', { suite: 'shared', session_id: 'undated', reason: 'Too slow' }),
    sketch('m2', 'FFE', (index) => ({
      suite: 'shared',
      reason: 'Too slow',
      ...(index && { cost_usd: 0.5, ...dated }),
    })),
    sketch('m', 'UUU', (index) => ({ suite: 'scored', score: index ? index + 2 : null })),
    sketch('m2', 'UUU', (index) => ({ suite: 'scored', score: 9 - index, input_tokens: 50 })),
    // More models than there are colours, and than a chart draws apart.
    [...'abcdefg'].flatMap((letter, index) =>
      sketch(`many-${letter}`, 'PF', { suite: 'many', cost_usd: (index + 1) / 500, latency_ms: 900, ...dated }),
    ),
  ];
  return {
    'long.jsonl': session('long', '/home/dev/app', [
      [0, SONNET, [['Bash', ls]]],
      [
        2,
        HAIKU,
        [
          ['Bash', ls, ...failing],
          ['Écrire', ls],
        ],
      ],
      [5, SONNET, [['Task', { prompt: 'Look' }]]],
    ]),
    'lower.jsonl': session('lower', '/home/dev/app-2', [
      [
        1,
        HAIKU,
        [
          ['bash', ls, ...failing],
          ['bash', ls, ...denied('bash')],
          ['model', ls],
          ['Ba*', ls],
          ['', ls],
        ],
      ],
      [2, SONNET, [['BashOutput', ls]]],
    ]),
    'twice.jsonl': attempt('twice', { model: 'm', start: T0, calls: [['Read', { file_path: 'a.js' }]] }),
    'undated.jsonl': attempt('undated', { model: 'm*', calls: [['Bash', ls]] }),
    'shop.jsonl': shop.map(({ text }) => text).join(''),
    'results.jsonl': jsonl(results),
  };
}

export const AWKWARD_CONFIG = `contracts:
  - name: graded
    filter: suite:shop,shared
    blockedCommands: ["git push"]
`;
