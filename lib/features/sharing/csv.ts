import { joinNotes } from '../../model/notes';
import { totalTokens } from '../../model/tokens';
import type { ResultLine, RunLine } from './types';

type Line = Partial<RunLine> & Pick<RunLine, 'tokens' | 'tags'> & { kind: 'run' | 'result' };

/** Without it, Excel reads UTF-8 as a local code page. */
export const BYTE_ORDER_MARK = '\uFEFF';

const COLUMNS: Record<string, (line: Line) => string | number | boolean | null | undefined> = {
  id: (line) => line.id,
  kind: (line) => line.kind,
  session_id: (line) => line.externalId,
  title: (line) => line.title,
  status: (line) => line.status,
  verdict: (line) => line.verdict,
  grader: (line) => line.grader,
  score: (line) => line.score,
  reason: (line) => line.reason,
  ending: (line) => line.ending,
  suite: (line) => line.suite,
  case: (line) => line.case,
  model: (line) => line.model,
  variant: (line) => line.variant,
  batch: (line) => line.batch,
  trial: (line) => line.trial,
  project: (line) => line.project,
  started_at: (line) => line.startedAt,
  duration_ms: (line) => line.durationMs,
  steps: (line) => line.steps,
  model_calls: (line) => line.modelCalls,
  tool_calls: (line) => line.toolCalls,
  tool_errors: (line) => line.toolErrors,
  denied_calls: (line) => line.deniedCalls,
  input_tokens: ({ tokens }) => tokens.input,
  output_tokens: ({ tokens }) => tokens.output,
  cache_read_tokens: ({ tokens }) => tokens.cacheRead,
  cache_write_tokens: ({ tokens }) => tokens.cacheWrite,
  total_tokens: ({ tokens }) => totalTokens(tokens),
  cost_usd: (line) => line.costUsd,
  cost_is_estimate: (line) => line.costIsEstimate,
  cost_is_partial: (line) => line.costIsPartial,
  tags: (line) => line.tags.join(', '),
  notes: (line) => joinNotes(line.notes ?? []),
  verdict_by: (line) => line.verdictBy,
};

export const CSV_HEADER = Object.keys(COLUMNS);

const toCells = (line: Line): string[] => Object.values(COLUMNS).map((cell) => String(cell(line) ?? ''));

export const runCells = (run: RunLine): string[] => toCells({ ...run, kind: 'run' });

export const resultCells = (result: ResultLine): string[] =>
  toCells({ ...result, kind: 'result', title: result.case, project: result.suite, durationMs: result.latencyMs });
