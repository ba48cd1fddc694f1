// The tables for other tools. They are a promise: a later release may add a column, but never drops or redefines one.

/** A `time` is ISO 8601 text in UTC, and `json` is JSON text. Any value may be null, for unknown. */
export type ColumnType = 'text' | 'integer' | 'real' | 'boolean' | 'time' | 'json';

export interface Column<Type extends ColumnType = ColumnType> {
  type: Type;
  meaning: string;
  /** It quotes a transcript or a grader's output, and is more than a name or a figure. */
  isTranscript: boolean;
}

const plain = <Type extends ColumnType>(type: Type, meaning: string): Column<Type> => ({
  type,
  meaning,
  isTranscript: false,
});
const quoted = <Type extends ColumnType>(type: Type, meaning: string): Column<Type> => ({
  type,
  meaning,
  isTranscript: true,
});

const GRADING = {
  status: plain('text', 'failed, passed, completed, skipped, unknown or running'),
  verdict: plain('text', "passed, failed, errored, skipped or unscored: the grader's, unless a person overruled it"),
  grader: plain('text', 'Who gave the verdict'),
  score: plain('real', "The grader's score"),
  suite: plain('text', 'The set of cases'),
  case_id: plain('text', 'The case'),
  model: plain('text', 'The model under test'),
  variant: plain('text', 'The prompt, agent or setting compared'),
  batch: plain('text', 'The night or commit'),
  trial: plain('integer', 'Which repeat of the case'),
  tags: plain('json', 'An array of tags'),
  metadata: plain('json', "An object of the case's metadata"),
  cause_id: plain('text', 'The group of failures, as in the filter `group:`'),
  cause_kind: plain('text', 'The kind of cause, as in `kind:`'),
  fault: plain('text', 'agent, environment, grader or unknown'),
  cause: quoted('text', 'The cause, in words that hold for its whole group'),
  reason: quoted('text', 'Why this attempt failed, in a sentence'),
  review: plain('text', 'confirmed or moved, if a person has reviewed its cause'),
  reviewed_by: plain('text', "That person's name, on a team server"),
  rule_cause_id: plain('text', 'The group that the rule chose, which differs from `cause_id` if it was moved'),
  imported_at: plain('time', 'When it was first imported'),
  cost_is_partial: plain('boolean', 'The cost is unknown or a lower bound'),
};

const USAGE = {
  started_at: plain('time', 'When it began'),
  duration_ms: plain('real', 'How long it took'),
  input_tokens: plain('integer', 'Prompt tokens that did not touch the cache'),
  output_tokens: plain('integer', 'Tokens written'),
  cache_read_tokens: plain('integer', 'Prompt tokens read from the cache'),
  cache_write_tokens: plain('integer', 'Prompt tokens written to the cache'),
  total_tokens: plain('integer', 'The four kinds together'),
  cost_usd: plain('real', 'The reported cost, else the estimate'),
  reported_cost_usd: plain('real', 'The part of `cost_usd` that a file reported'),
};

export const TABLES = {
  runs: {
    id: plain('text', "Spoor's id for the run"),
    session_id: plain('text', 'The id that its file gave it'),
    result_id: plain('text', 'The result that gives its verdict'),
    title: quoted('text', 'Its case, else its title or the start of its prompt'),
    project: plain('text', 'Its suite, else its folder'),
    permission_mode: plain('text', 'The mode that it ran in'),
    ending: plain('text', 'How it ended, as in `ending:`'),
    ended_at: plain('time', 'When it ended'),
    steps: plain('integer', 'Its number of steps'),
    model_calls: plain('integer', 'Its number of requests to a model'),
    tool_calls: plain('integer', 'Its number of tool calls'),
    tool_errors: plain('integer', 'Those that failed or were denied'),
    denied_calls: plain('integer', 'Those that were denied'),
    features: plain('json', 'An array of signals and the like, such as `loop` or `subagent`, as in `has:`'),
    broken_contracts: plain('json', 'An array of the contracts that it broke'),
    model_labels: plain('json', 'An array of the labels that models put on it, as in `model_label:`'),
    tokens_are_partial: plain('boolean', 'The tokens are unknown or a lower bound'),
    ...GRADING,
    ...USAGE,
  },
  results: {
    id: plain('text', "Spoor's id for the result"),
    run_id: plain('text', 'The run that was graded, if it is stored'),
    scores: plain('json', 'An object of named scores'),
    grader_reason: quoted('text', 'The reason or error given with the verdict'),
    answer: quoted('text', 'The answer that was graded'),
    expected: quoted('text', 'The reference answer'),
    ...GRADING,
    ...USAGE,
    verdict_by: plain('text', "The name on a person's verdict"),
  },
  checks: {
    result_id: plain('text', 'Its result'),
    position: plain('integer', 'Its place in the result, from 1, with missed checks first'),
    run_id: plain('text', "The result's run"),
    name: plain('text', "A test's id, an action's tool, or what should hold"),
    kind: plain('text', 'test, action, output, state or criterion'),
    passed: plain('boolean', 'Whether it held'),
    counts: plain('boolean', 'Whether the verdict depends on it'),
    step: plain('integer', 'The step that it concerns'),
    expected: quoted('json', 'What was expected'),
    found: quoted('json', 'What was found'),
    message: quoted('text', 'Why it failed, in a line'),
  },
  tool_calls: {
    run_id: plain('text', 'Its run'),
    step: plain('integer', "Its place among the run's steps, from 1"),
    thread: plain('text', "`main`, or a subagent's thread"),
    model_call_id: plain('text', 'The model call that made it'),
    tool: plain('text', "The tool's name"),
    kind: plain('text', 'shell, read, edit, search, web, delegate or other'),
    outcome: plain('text', 'ok, error, denied or unanswered'),
    refused_by: plain('text', 'Who denied it, as in `refused:`'),
    started_at: USAGE.started_at,
    duration_ms: USAGE.duration_ms,
    programs: plain('json', 'An array of the shell programs that it ran, as in `command:`'),
    lines_added: plain('integer', 'Lines that an edit added'),
    lines_removed: plain('integer', 'Lines that an edit removed'),
    summary: quoted('text', 'The call in one short line'),
    path: quoted('text', 'The file that it touched'),
    command: quoted('text', 'Its shell line'),
    error: quoted('text', "The most telling line of a failed call's output"),
    input: quoted('json', 'Its arguments'),
    output: quoted('text', 'Its result, without images'),
  },
  model_calls: {
    run_id: plain('text', 'Its run; null if `kind` is `result`'),
    result_id: plain('text', 'Its result, only if `kind` is `result`'),
    position: plain('integer', 'Its place in the run or result, from 1'),
    id: plain('text', "The call's id, unique within its run"),
    kind: plain(
      'text',
      "`call`; `remainder`, a run's stated total less its calls; or `result`, the usage of a result with no run",
    ),
    requests: plain('integer', 'How many requests it stands for: mostly 1, and 0 unless `kind` is `call`'),
    thread: plain('text', "`main`, or a subagent's thread"),
    model: plain('text', 'The model that was called'),
    ...USAGE,
  },
};

export type TableName = keyof typeof TABLES;
export const TABLE_NAMES = ['runs', 'results', 'checks', 'tool_calls', 'model_calls'] as const satisfies TableName[];

export const listColumns = (table: TableName): (Column & { name: string })[] =>
  Object.entries<Column>(TABLES[table]).map(([name, column]) => ({ name, ...column }));

export type Cell = string | number | boolean | null;

/** A row as it is handed out, by column name. */
export type TableRow = Record<string, Cell>;

/** The columns to read of each table. A table that is left out is not read. */
export type Wanted = Partial<Record<TableName, string[]>>;

export const wantAll = (table: TableName): Wanted => ({ [table]: listColumns(table).map(({ name }) => name) });
