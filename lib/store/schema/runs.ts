// Runs and results, derived from all their sources.
import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { RunCostLines } from '../../model/cost';
import type { Labels } from '../../model/labels';
import type { Verdict } from '../../model/result';
import type { Ending, Status } from '../../model/run';
import { bytes, count, flag, json, money, ofRun, tokens } from './columns';

export const results = sqliteTable(
  'results',
  {
    id: integer('id').primaryKey(),
    uid: text('uid').notNull().unique(),
    series: text('series').notNull(),
    /** The grade that gives the verdict. */
    gradeId: integer('grade_id').notNull(),
    runId: integer('run_id'),
    /** Linked by session id or path, which takes precedence over another result's link by case. */
    isLinkedByName: flag('is_linked_by_name'),
    sessionId: text('session_id'),
    trajectory: text('trajectory'),
    /** The suffix of `trajectory` that a run's path must have if that run is to change the link. */
    trajectoryName: text('trajectory_name'),
    suite: text('suite').notNull(),
    case: text('case').notNull(),
    model: text('model').notNull(),
    modelIsGuess: flag('model_is_guess'),
    variant: text('variant'),
    batch: text('batch').notNull(),
    trial: integer('trial').notNull(),
    tags: json<string[]>('tags').notNull(),
    status: text('status').$type<Status>().notNull(),
    verdict: text('verdict').$type<Verdict>().notNull(),
    grader: text('grader').notNull(),
    score: real('score'),
    startedAt: integer('started_at'),
    importedAt: integer('imported_at').notNull(),
    durationMs: real('duration_ms'),
    ...tokens(),
    totalTokens: integer('total_tokens'),
    ...money(),
    costIsPartial: flag('cost_is_partial'),
    /** Its grades' metadata together. */
    metadata: json<Record<string, string>>('metadata'),
  },
  (t) => [
    index('results_series').on(t.series),
    index('results_run').on(t.runId),
    index('results_arm').on(t.suite, t.model, t.variant, t.batch, t.case, t.verdict, t.tags),
    index('results_case').on(t.case),
    index('results_session').on(t.sessionId).where(sql`session_id is not null`),
    index('results_trajectory').on(t.trajectoryName).where(sql`trajectory_name is not null`),
  ],
);

export const runs = sqliteTable(
  'runs',
  {
    id: integer('id').primaryKey(),
    uid: text('uid').notNull().unique(),
    externalId: text('external_id'),
    resultId: integer('result_id'),
    status: text('status').$type<Status>().notNull().default('unknown'),
    verdict: text('verdict').$type<Verdict>(),
    ending: text('ending').$type<Ending>().notNull().default('unknown'),
    score: real('score'),
    model: text('model'),
    suite: text('suite'),
    case: text('case'),
    variant: text('variant'),
    batch: text('batch'),
    trial: integer('trial'),
    project: text('project'),
    mode: text('mode'),
    toolsetId: integer('toolset_id'),
    startedAt: integer('started_at'),
    endedAt: integer('ended_at'),
    importedAt: count('imported_at'),
    /** When it started. An undated run sorts as the oldest. */
    sortAt: count('sort_at'),
    durationMs: real('duration_ms'),
    steps: count('steps'),
    modelCalls: count('model_calls'),
    toolCalls: count('tool_calls'),
    toolErrors: count('tool_errors'),
    deniedCalls: count('denied_calls'),
    ...tokens(),
    totalTokens: integer('total_tokens'),
    tokensArePartial: flag('tokens_are_partial'),
    ...money(),
    costIsPartial: flag('cost_is_partial'),
    /** Only what flags and its files stated. */
    stated: json<Labels>('stated').notNull(),
    /** The subset of `stated` that came from flags. */
    flagged: json<Labels>('flagged').notNull().default({}),
    tags: json<string[]>('tags').notNull(),
    strip: text('strip').notNull().default(''),
    title: text('title').notNull().default(''),
    reason: text('reason'),
    hasOwnVerdict: flag('has_own_verdict'),
    hasNote: flag('has_note'),
  },
  (t) => [
    index('runs_time').on(t.sortAt),
    index('runs_external').on(t.externalId),
    index('runs_status').on(t.status, t.sortAt),
    index('runs_model').on(t.model, t.sortAt),
    index('runs_case').on(t.case),
    index('runs_batch').on(t.batch, t.suite, t.model, t.variant),
    index('runs_facets').on(t.status, t.model, t.suite, t.variant, t.batch, t.project, t.ending),
    index('runs_toolset').on(t.model, t.toolsetId),
  ],
);

/** See `buildStepBlocks`. The block whose `first` is 0 holds what is true of the whole run. */
export const stepBlocks = sqliteTable(
  'step_blocks',
  { runId: ofRun(), first: integer('first').notNull(), stepIds: text('step_ids').notNull(), data: bytes('data') },
  (t) => [primaryKey({ columns: [t.runId, t.first] })],
);

/** Run attributes: indexed values that filters and result linking look runs up by. */
export const runMarks = sqliteTable(
  'run_marks',
  { field: text('field').notNull(), value: text('value').notNull(), runId: ofRun() },
  (t) => [primaryKey({ columns: [t.field, t.value, t.runId] }), index('run_marks_run').on(t.runId)],
);

/** Call holders: the runs that contain each model call. It is counted in the earliest of them. */
export const callClaims = sqliteTable('call_claims', { call: text('call').notNull(), runId: ofRun() }, (t) => [
  primaryKey({ columns: [t.call, t.runId] }),
  index('call_claims_run').on(t.runId),
]);

/** How long a run's calls took. A row for each call would be most of the store's rows, and ten times slower to read. */
export const callTimes = sqliteTable(
  'call_times',
  {
    runId: ofRun(),
    /** Empty for calls to a model. */
    tool: text('tool').notNull(),
    /** The model that was called; empty for a tool. */
    model: text('model').notNull(),
    /** Whole milliseconds, with commas between. */
    times: text('times').notNull(),
  },
  (t) => [primaryKey({ columns: [t.runId, t.tool, t.model] })],
);

/** What a run's cost is attributed to. One row holds all its lines, since they are always read together. */
export const runCosts = sqliteTable('run_costs', {
  runId: integer('run_id').primaryKey(),
  lines: json<RunCostLines>('lines').notNull(),
});

/** Model names in order of first import. */
export const models = sqliteTable('models', { id: integer('id').primaryKey(), name: text('name').notNull().unique() });

export const runUsage = sqliteTable(
  'run_usage',
  {
    runId: ofRun(),
    /** Quarter hours since 1970, which line up with days in every time zone. -1 where the time is unknown. */
    quarter: integer('quarter').notNull(),
    model: text('model').notNull(),
    project: text('project').notNull(),
    suite: text('suite').notNull(),
    /** A bit for each known figure. Only rows with equal bits are summed, so unknown never turns into zero. */
    known: integer('known').notNull(),
    ...tokens(),
    ...money(),
  },
  (t) => [primaryKey({ columns: [t.runId, t.quarter, t.model, t.known] }), index('run_usage_model').on(t.model)],
);

export type ResultRow = typeof results.$inferSelect;
export type RunRow = typeof runs.$inferSelect;
