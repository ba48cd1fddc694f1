import { COST_PARTS, COST_PATTERNS, type CostPart, type CostPattern, type CostView } from '../../../model/cost';
import { isOneOf } from '../../../util/collections';
import { formatCost, formatPercent, formatTokens } from '../../../util/numbers';
import { describeCostOrigin, formatSpend, toolName } from '../../words';
import { LARGE_RESULT_TOKENS, LARGE_START_TOKENS, LONG_CONTEXT_TOKENS } from './limits';
import type { CostReport } from './types';

const PART_WORDS: Record<CostPart, string> = {
  start: 'Starting context: system prompt and tools',
  prompts: 'Prompts',
  replies: 'Replies and thinking',
  tools: 'Tool calls and results',
  harness: 'Text that the harness added',
  summaries: 'Summaries after compaction',
  'hidden-subagents': 'Subagents with no steps on record',
  'hidden-context': 'Context that the files leave out',
  unattributed: 'Unattributed: no usage by call',
};

const PATTERN_WORDS: Record<CostPattern, string> = {
  'idle-cache': 'Cache rewrites after idle gaps',
  'cache-misses': 'Other cache misses',
  'no-cache': 'Prompts sent without a cache',
  'repeated-reads': 'Repeated reads',
  loops: 'Loops',
  'large-results': `Tool results beyond ${formatTokens(LARGE_RESULT_TOKENS)} tokens`,
  'large-start': `Starting context beyond ${formatTokens(LARGE_START_TOKENS)} tokens`,
  'long-context': `Context beyond ${formatTokens(LONG_CONTEXT_TOKENS)} tokens`,
  'failed-runs': 'Failed runs',
  subagents: 'Subagents',
};

export function nameLine(view: CostView, name: string): string {
  if (name === '') return toolName(name);
  if (view === 'part' && isOneOf(COST_PARTS, name)) return PART_WORDS[name];
  return view === 'pattern' && isOneOf(COST_PATTERNS, name) ? PATTERN_WORDS[name] : name;
}

export const formatLineCost = ({ costUsd, isEstimate }: { costUsd: number; isEstimate: boolean }): string =>
  formatCost(costUsd, { isEstimate });

/** How each view stands to the total. */
export const VIEW_NOTES = {
  savings: 'Each is the most that it could save. They overlap, so they do not add up.',
  part: 'These add up to the total',
  pattern: 'These overlap the parts and one another',
  tool: 'Costs add up to the part for tool calls',
  command: "Within the shell tools' cost",
  file: 'Within the cost of tools and commands',
};

/** Null where there is a saving to lead with, or no cost to explain. */
export function explainNoSavings({ costUsd, savings, parts }: CostReport): string | null {
  if (savings.length > 0 || !costUsd) return null;
  return parts.every(({ name }) => name === 'unattributed')
    ? 'The files give no token counts for single model calls, so the cost cannot be traced to steps.'
    : 'Nothing stands out as a saving: no cache misses, repeats, loops, large results or long contexts.';
}

/** A sentence on the largest part that is explained; empty if none is. */
export function describeLargestPart({ parts }: CostReport): string {
  const part = parts.find(({ name }) => name !== 'unattributed');
  if (!part) return '';
  const name = PART_WORDS[part.name].replace(/:.*/, '');
  return `${name} took ${part.isEstimate ? 'about ' : ''}${formatPercent(part.share)}.`;
}

export const describeTotal = (report: CostReport): string =>
  report.costUsd === null
    ? 'No cost is known.'
    : `${formatSpend(report)} was spent (${describeCostOrigin(report)}). ${describeLargestPart(report)}`.trim();
