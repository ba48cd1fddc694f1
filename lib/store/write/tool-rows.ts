// A run's tool calls, as narrow rows and as counts by tool.
import { sql } from 'drizzle-orm';
import { groupBy } from '../../model/collections';
import { elapsed, type Outcome } from '../../model/step';
import { type Db, inserter } from '../db';
import { runTools, toolCalls } from '../schema';
import { clearCallRows, writeCallRows } from './call-rows';
import type { SettledRun } from './settled-run';

const insertToolCall = inserter(toolCalls);
const insertTools = inserter(runTools);

export function clearToolRows(db: Db, runId: number): void {
  for (const table of [toolCalls, runTools]) db.run(sql`delete from ${table} where run_id = ${runId}`);
  clearCallRows(db, runId);
}

export function writeToolRows(db: Db, settled: SettledRun): void {
  const { id: runId, model } = settled.row;
  const { calls } = settled;
  writeCallRows(db, settled);
  for (const call of calls) {
    const { number: step, tool, outcome, refusedBy } = call;
    // A refused call never ran, so its wait says nothing about the tool.
    insertToolCall(db, {
      runId,
      step,
      tool,
      outcome,
      refusedBy,
      durationMs: outcome === 'denied' ? null : elapsed(call),
    });
  }
  for (const [tool, own] of groupBy(calls, (call) => call.tool)) {
    const count = (wanted: Outcome) => own.filter(({ outcome }) => outcome === wanted).length;
    const counts = {
      ran: count('ok'),
      errored: count('error'),
      denied: count('denied'),
      unanswered: count('unanswered'),
    };
    insertTools(db, { runId, tool, model: model ?? '', kind: own[0]?.toolKind ?? 'other', ...counts });
  }
}
