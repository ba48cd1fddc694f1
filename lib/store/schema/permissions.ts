// Tool calls, and the tools on offer.
import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Outcome, Refuser, ToolKind } from '../../model/step';
import { count, json, ofRun } from './columns';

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
