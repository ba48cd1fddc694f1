// Only `sources`, `source_blocks` and `settings` are the user's data. The rest derives from them: see `spoor reindex`.
// Drizzle can't express WITHOUT ROWID, FTS5 tables or triggers; those are written by hand in the migrations.
import { sql } from 'drizzle-orm';
import { blob, index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { Labels } from '../model/labels';
import type { Verdict } from '../model/result';
import type { Ending, Status } from '../model/run';
import type { Fallbacks, ImportOptions, Mapping } from '../model/source';
import type { Outcome, Refuser, ToolKind } from '../model/step';

const json = <T>(name: string) => text(name, { mode: 'json' }).$type<T>();
const flag = (name: string) => integer(name, { mode: 'boolean' }).notNull().default(false);
const count = (name: string) => integer(name).notNull().default(0);
const bytes = (name: string) => blob(name, { mode: 'buffer' }).notNull();
const tokens = () => ({
  input: integer('input'),
  output: integer('output'),
  cacheRead: integer('cache_read'),
  cacheWrite: integer('cache_write'),
});
/** In billionths of a dollar: integers add up to the same total in any order. */
const money = () => ({ cost: integer('cost'), reportedCost: integer('reported_cost') });

/** Runs (by id) and rows (by number) that the user deleted from a source that holds others too. */
export interface Omitted {
  runs: string[];
  rows: number[];
}

export const settings = sqliteTable('settings', {
  name: text('name').primaryKey(),
  value: json<unknown>('value').notNull(),
});

/**
 * One reading of a source. It is written while `pending`, and one commit makes it `ready` and the reading that it
 * replaces `stale`. Queries see only ready ones; the others are swept away.
 */
export const sources = sqliteTable(
  'sources',
  {
    id: integer('id').primaryKey({ autoIncrement: true }),
    /** The public id, the same for every reading. */
    uid: text('uid').notNull(),
    state: text('state').$type<'pending' | 'ready' | 'stale'>().notNull(),
    /** The key of its bytes in `source_blocks`. Readings of the same bytes share them. */
    contentId: integer('content_id').notNull(),
    name: text('name').notNull(),
    path: text('path').notNull(),
    /** Other paths that the same bytes came by. */
    aliases: json<string[]>('aliases').notNull(),
    format: text('format').notNull(),
    hash: text('hash').notNull(),
    size: integer('size').notNull(),
    /** Its first bytes, by which a grown file finds it. */
    head: bytes('head'),
    options: json<ImportOptions>('options').notNull(),
    fallbacks: json<Fallbacks>('fallbacks').notNull(),
    omitted: json<Omitted>('omitted').notNull(),
    warnings: json<string[]>('warnings').notNull(),
    unknownRecords: json<Record<string, number>>('unknown_records').notNull(),
    mapping: json<Mapping | null>('mapping'),
    sample: flag('sample'),
    importedAt: integer('imported_at').notNull(),
    /** The process that is writing it, and when it last did, to tell a crashed import from a slow one. */
    writer: integer('writer').notNull(),
    touchedAt: integer('touched_at').notNull(),
  },
  (t) => [
    index('sources_uid').on(t.uid),
    index('sources_head').on(t.head),
    index('sources_content').on(t.contentId),
    index('sources_state').on(t.state, t.sample),
  ],
);

export const sourceBlocks = sqliteTable(
  'source_blocks',
  { contentId: integer('content_id').notNull(), start: integer('start').notNull(), data: bytes('data') },
  (t) => [uniqueIndex('source_blocks_place').on(t.contentId, t.start)],
);

const ofSource = () =>
  integer('source_id')
    .notNull()
    .references(() => sources.id);

export const parts = sqliteTable(
  'parts',
  {
    id: integer('id').primaryKey(),
    sourceId: ofSource(),
    ordinal: integer('ordinal').notNull(),
    runUid: text('run_uid').notNull(),
    /** The compressed `RunPart`: narrow steps and model calls, without their text. */
    outline: bytes('outline'),
  },
  (t) => [uniqueIndex('parts_source').on(t.sourceId, t.ordinal, t.runUid), index('parts_run').on(t.runUid, t.sourceId)],
);

/** Consecutive bodies of one part, compressed. Each block is one document of the `body_index` FTS5 table. */
export const bodyBlocks = sqliteTable(
  'body_blocks',
  {
    id: integer('id').primaryKey({ autoIncrement: true }),
    sourceId: ofSource(),
    part: integer('part').notNull(),
    first: integer('first').notNull(),
    data: bytes('data'),
  },
  (t) => [uniqueIndex('body_blocks_place').on(t.sourceId, t.part, t.first)],
);

/** A row of a results file, with its labels resolved. Each is one document of the `grade_index` FTS5 table. */
export const grades = sqliteTable(
  'grades',
  {
    id: integer('id').primaryKey({ autoIncrement: true }),
    sourceId: ofSource(),
    row: integer('row').notNull(),
    line: integer('line').notNull(),
    /** A digest of suite, case, arm and batch: the grades that are sorted into trials together. */
    series: text('series').notNull(),
    resultId: integer('result_id'),
    /** A deleted row keeps its place, without its text, so that the other trials keep their numbers. */
    isDeleted: flag('is_deleted'),
    /** Only what flags and the file stated. */
    stated: json<Labels & { case: string }>('stated').notNull(),
    suite: text('suite').notNull(),
    model: text('model').notNull(),
    batch: text('batch').notNull(),
    trial: integer('trial'),
    grader: text('grader').notNull(),
    verdict: text('verdict').$type<Verdict>().notNull(),
    score: real('score'),
    scores: json<Record<string, number>>('scores').notNull(),
    latencyMs: real('latency_ms'),
    costUsd: real('cost_usd'),
    ...tokens(),
    startedAt: integer('started_at'),
    sessionId: text('session_id'),
    trajectory: text('trajectory'),
    reason: text('reason'),
    error: text('error'),
    answer: text('answer'),
  },
  (t) => [
    index('grades_source').on(t.sourceId),
    index('grades_series').on(t.series),
    index('grades_result').on(t.resultId),
  ],
);

export const results = sqliteTable(
  'results',
  {
    id: integer('id').primaryKey(),
    uid: text('uid').notNull().unique(),
    series: text('series').notNull(),
    /** The grade that gives the verdict. */
    gradeId: integer('grade_id').notNull(),
    runId: integer('run_id'),
    /** It found its run by session id or by path, which comes before any other result's claim by case. */
    isLinkedByName: flag('is_linked_by_name'),
    sessionId: text('session_id'),
    trajectory: text('trajectory'),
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
  },
  (t) => [
    index('results_series').on(t.series),
    index('results_run').on(t.runId),
    index('results_arm').on(t.suite, t.model, t.variant, t.batch, t.startedAt, t.importedAt),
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
    /** When it started, else when it was imported. */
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
    /** The part of that which flags gave. */
    flagged: json<Labels>('flagged').notNull().default({}),
    tags: json<string[]>('tags').notNull(),
    strip: text('strip').notNull().default(''),
    title: text('title').notNull().default(''),
    reason: text('reason'),
  },
  (t) => [
    index('runs_time').on(t.sortAt),
    index('runs_external').on(t.externalId),
    index('runs_status').on(t.status, t.sortAt),
    index('runs_model').on(t.model, t.sortAt),
    index('runs_case').on(t.case),
    index('runs_batch').on(t.batch, t.suite, t.startedAt, t.importedAt),
    index('runs_facets').on(t.status, t.model, t.suite, t.variant, t.batch, t.project, t.ending),
    index('runs_toolset').on(t.model, t.toolsetId),
  ],
);

const ofRun = () => integer('run_id').notNull();

/** Facts that a run can be looked up by: for filters, and for results that seek their run. */
export const runMarks = sqliteTable(
  'run_marks',
  { field: text('field').notNull(), value: text('value').notNull(), runId: ofRun() },
  (t) => [primaryKey({ columns: [t.field, t.value, t.runId] }), index('run_marks_run').on(t.runId)],
);

/** Every run that holds a model call. The earliest of them counts it. */
export const callClaims = sqliteTable('call_claims', { call: text('call').notNull(), runId: ofRun() }, (t) => [
  primaryKey({ columns: [t.call, t.runId] }),
  index('call_claims_run').on(t.runId),
]);

export const modelCalls = sqliteTable(
  'model_calls',
  { runId: ofRun(), number: integer('number').notNull(), model: text('model'), durationMs: integer('duration_ms') },
  (t) => [primaryKey({ columns: [t.runId, t.number] })],
);

export const toolCalls = sqliteTable(
  'tool_calls',
  {
    runId: ofRun(),
    step: integer('step').notNull(),
    tool: text('tool').notNull(),
    outcome: text('outcome').$type<Outcome>().notNull(),
    refusedBy: text('refused_by').$type<Refuser>(),
    durationMs: integer('duration_ms'),
  },
  (t) => [
    primaryKey({ columns: [t.runId, t.step] }),
    index('tool_calls_refused').on(t.refusedBy, t.tool).where(sql`refused_by is not null`),
  ],
);

/** The distinct lists of offered tools; most runs share one. */
export const toolsets = sqliteTable('toolsets', {
  id: integer('id').primaryKey(),
  tools: json<string[]>('tools').notNull().unique(),
});

/** Model names in order of first import. */
export const models = sqliteTable('models', { id: integer('id').primaryKey(), name: text('name').notNull().unique() });

// Rollups. Each has a per-run table for filtered views, and a whole-store twin that triggers keep equal to its sum.
// In their keys, an empty name stands for unknown.

const toolCounts = () => ({
  tool: text('tool').notNull(),
  model: text('model').notNull(),
  kind: text('kind').$type<ToolKind>().notNull(),
  ran: count('ran'),
  errored: count('errored'),
  denied: count('denied'),
  unanswered: count('unanswered'),
});

export const runTools = sqliteTable('run_tools', { runId: ofRun(), ...toolCounts() }, (t) => [
  primaryKey({ columns: [t.runId, t.tool] }),
  index('run_tools_tool').on(t.tool, t.ran, t.errored, t.denied),
]);

export const toolTotals = sqliteTable('tool_totals', { ...toolCounts(), members: count('members') }, (t) => [
  primaryKey({ columns: [t.tool, t.model, t.kind] }),
]);

const usage = () => ({
  /** Quarter hours since 1970, which line up with days in every time zone. -1 where the time is unknown. */
  quarter: integer('quarter').notNull(),
  model: text('model').notNull(),
  project: text('project').notNull(),
  suite: text('suite').notNull(),
  /** A bit for each figure that is known. Rows add up only with their like, so unknown never turns into zero. */
  known: integer('known').notNull(),
  ...tokens(),
  ...money(),
});

export const runUsage = sqliteTable('run_usage', { runId: ofRun(), ...usage() }, (t) => [
  primaryKey({ columns: [t.runId, t.quarter, t.model, t.known] }),
  index('run_usage_model').on(t.model),
]);

export const usageTotals = sqliteTable('usage_totals', { ...usage(), members: count('members') }, (t) => [
  primaryKey({ columns: [t.quarter, t.model, t.project, t.suite, t.known] }),
]);

export type SourceRow = typeof sources.$inferSelect;
export type GradeRow = typeof grades.$inferSelect;
export type ResultRow = typeof results.$inferSelect;
export type RunRow = typeof runs.$inferSelect;
