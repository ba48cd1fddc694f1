import type { Ending } from '../model/run';
import type { Refuser } from '../model/step';
import { TOKEN_KINDS, type TokenKind, type Tokens } from '../model/tokens';
import { formatCost, formatCount } from '../util/numbers';
import type { Spend } from './usage/totals';

export const ENDING_WORDS: Record<Ending, string> = {
  completed: 'completed',
  max_turns: 'max turns',
  max_budget: 'max budget',
  api_error: 'API error',
  error: 'error',
  interrupted: 'interrupted',
  incomplete: 'incomplete',
  unknown: 'no end marker',
  running: 'running',
};

/** For the values of `has:` whose name is not yet a plain phrase. */
export const FEATURE_WORDS: Record<string, string> = {
  error: 'tool error',
  'outside-write': 'write outside',
  violation: 'broken contract',
  override: "person's verdict",
  unpriced: 'unpriced model',
};

export const REFUSER_WORDS: Record<Refuser, string> = {
  rule: 'a deny rule',
  mode: 'the permission mode',
  hook: 'a hook',
  person: 'a person',
  approval: 'lack of approval',
  unavailable: 'the tool not being offered',
  unknown: 'an unrecorded cause',
  settings: 'the permission settings',
};

export const TOKEN_WORDS: Record<TokenKind, string> = {
  input: 'Input',
  output: 'Output',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write',
};

/** The known counts, and then the kinds that have none. */
export function describeTokens(tokens: Tokens, outputIsFloor = false): string {
  const name = (kind: TokenKind) => TOKEN_WORDS[kind].toLowerCase();
  const known = TOKEN_KINDS.filter((kind) => tokens[kind] !== null);
  if (known.length === 0) return 'unknown';
  const counts = known.map(
    (kind) => `${formatCount(tokens[kind])}${outputIsFloor && kind === 'output' ? '+' : ''} ${name(kind)}`,
  );
  const unknown = TOKEN_KINDS.filter((kind) => !known.includes(kind)).map(name);
  return counts.join(', ') + (unknown.length ? `; ${unknown.join(' and ')} unknown` : '');
}

const FORMAT_NAMES: Record<string, string> = {
  'claude-code': 'Claude Code transcript',
  'claude-sdk': 'Claude stream',
  'claude-subagent-meta': 'Subagent label',
  'claude-hooks': 'Claude hook log',
  'tool-audit': 'Tool audit log',
  inspect: 'Inspect log',
  promptfoo: 'promptfoo results',
  'promptfoo-rows': 'promptfoo rows',
  harbor: 'Harbor result',
  'terminal-bench': 'Terminal-Bench results',
  'swe-bench': 'SWE-bench report',
  'tau-bench': 'tau-bench results',
  tau2: 'tau2 results',
  junit: 'JUnit XML',
  'pytest-json': 'pytest JSON report',
  ctrf: 'CTRF report',
  deepeval: 'DeepEval test run',
  'deepeval-rows': 'DeepEval results',
  'lm-eval': 'lm-eval samples',
  'lm-eval-summary': 'lm-eval summary',
  ragas: 'Ragas results',
  langfuse: 'Langfuse export',
  langsmith: 'LangSmith export',
  atif: 'ATIF trajectory',
  'openai-chat': 'Chat messages',
  'codex-rollout': 'Codex rollout',
  'codex-exec': 'codex exec stream',
  'gemini-cli': 'Gemini CLI session',
  'opencode-session': 'OpenCode session',
  'opencode-stream': 'OpenCode stream',
  pi: 'pi session',
  'copilot-cli': 'Copilot CLI session',
  cursor: 'Cursor transcript',
  'cursor-stream': 'Cursor stream',
  'cline-task': 'Cline task',
  'cline-history': 'Cline API history',
  'cline-session': 'Cline session',
  'cline-stream': 'Cline stream',
  'swe-agent': 'SWE-agent trajectory',
  'mini-swe-agent': 'mini-swe-agent trajectory',
  openhands: 'OpenHands trajectory',
  otlp: 'OTLP export',
  'spoor-export': 'Spoor export',
  'rows-json': 'Result rows (JSON)',
  'rows-csv': 'Result rows (CSV)',
};

export const formatName = (format: string): string => FORMAT_NAMES[format] ?? format;

export { shortModel } from '../model/names';

/** Many suites only number their cases, so a bare number is prefixed with the suite. */
export const runName = ({ title, suite }: { title: string; suite: string | null }): string =>
  suite && /^\d+$/.test(title) ? `${suite} #${title}` : title;

/** Some logs record a call with no name, which an address could not tell from none. */
export const toolName = (tool: string): string => tool || '(no name)';

export const armName = ({ model, variant }: { model: string; variant: string | null }): string =>
  variant ? `${model} (${variant})` : model;

type Money = Pick<Spend, 'costUsd' | 'estimatedCostUsd'> & { unpricedModels?: string[]; partialCost?: number };

const isPartial = (spend: Money): boolean => Boolean(spend.unpricedModels?.length || spend.partialCost);

export const formatSpend = (spend: Money): string =>
  formatCost(spend.costUsd, { isEstimate: Boolean(spend.estimatedCostUsd), isPartial: isPartial(spend) });

export function describeCostOrigin(spend: Money): string {
  const { costUsd, estimatedCostUsd } = spend;
  if (costUsd === null) return 'unknown';
  const origin = !estimatedCostUsd ? 'as reported' : estimatedCostUsd === costUsd ? 'estimated' : 'partly estimated';
  return isPartial(spend) ? `${origin}, with gaps` : origin;
}

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
