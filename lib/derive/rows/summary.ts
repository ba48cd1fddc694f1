// A run's own row, its usage, and the attributes that filters look it up by.
import { findSignals } from '../../features/failures/behaviour/signals';
import type { Feature } from '../../filter/fields';
import { toNanos } from '../../model/money';
import { deriveStatus, PERSON_GRADER } from '../../model/result';
import { getElapsedMs, isToolError, MAIN_THREAD } from '../../model/step';
import { sumKnown, sumTokens, TOKEN_KINDS, totalTokens } from '../../model/tokens';
import { QUARTER_MS } from '../../util/calendar';
import { distinct, flatMap, groupBy, isPresent, sumOf } from '../../util/collections';
import { commandNames } from '../../util/shell/parse';
import type { Account, Charge } from '../assemble/account';
import { buildOutcomeStrip, chooseTitle, deriveProject } from '../assemble/describe';
import { resolveLabels } from '../attempt';
import { getRunLabels, type StoredRun } from '../stored-run';
import type { CountedCall, RunInput } from './input';

export type SummaryRow = ReturnType<typeof buildSummary>['row'];

/** Puts undated runs before every dated one, in the order of their import. */
const UNDATED_OFFSET_MS = 1e15;

export function buildSummary({ run, result, notes }: RunInput, account: Account, calls: CountedCall[]) {
  const attempt = result?.attempt;
  const grade = attempt?.grades[0];
  const { stated, flagged } = getRunLabels(run);
  const origin = run.parts.map(({ source }) => source).reduce((a, b) => (b.importedAt < a.importedAt ? b : a));
  const { modelIsGuess: _, ...labels } = attempt
    ? resolveLabels(attempt, { stated, flagged })
    : {
        suite: stated.suite ?? (stated.case ? origin.fallbacks.suite : null),
        case: stated.case ?? null,
        model: stated.model ?? null,
        modelIsGuess: false,
        variant: stated.variant ?? null,
        batch: stated.batch ?? origin.fallbacks.batch,
        tags: stated.tags ?? [],
      };
  const tags = distinct([...labels.tags, ...notes.flatMap((note) => note.tags)]).sort();
  const project = labels.suite ?? deriveProject(run.cwd);
  const status = deriveStatus(grade?.verdict ?? null, run.ending);
  const usage = buildUsageRows(account.charges, attempt?.startedAt ?? null);
  const tokens = sumTokens(usage);
  const cost = sumKnown(usage.map((row) => row.cost));
  const row = {
    ...labels,
    tags,
    externalId: run.externalId,
    resultId: result?.id ?? null,
    status,
    verdict: grade?.verdict ?? null,
    ending: run.ending,
    score: grade?.score ?? null,
    trial: result?.trial ?? stated.trial ?? null,
    project,
    mode: run.permissionMode,
    startedAt: run.startedAt,
    endedAt: run.endedAt,
    importedAt: origin.importedAt,
    sortAt: run.startedAt ?? origin.importedAt - UNDATED_OFFSET_MS,
    durationMs: account.statedDurationMs ?? (getElapsedMs(run) || attempt?.latencyMs) ?? null,
    steps: run.steps.length,
    modelCalls: sumOf(account.calls, ({ requests }) => requests ?? 1),
    toolCalls: calls.length,
    toolErrors: calls.filter(({ outcome }) => isToolError(outcome)).length,
    deniedCalls: calls.filter(({ outcome }) => outcome === 'denied').length,
    ...tokens,
    totalTokens: totalTokens(tokens),
    tokensArePartial: account.tokensArePartial,
    cost,
    reportedCost: sumKnown(usage.map((row) => row.reportedCost)),
    costIsPartial: account.costIsPartial,
    stated,
    flagged,
    strip: buildOutcomeStrip(calls.map(({ outcome }) => outcome)),
    title: chooseTitle(run, labels.case),
    hasOwnVerdict: grade?.grader === PERSON_GRADER,
    hasNote: notes.some(({ text }) => text),
  };
  return { row, usage: usage.map((own) => ({ ...own, project: project ?? '', suite: labels.suite ?? '' })) };
}

export const listCommands = (calls: CountedCall[]): string[] =>
  flatMap(calls, ({ commands = [] }) => flatMap(commands, commandNames));

export function listFeatures(run: StoredRun, { charges }: Account, row: SummaryRow): Feature[] {
  const features: Feature[] = findSignals(run).map(({ signal }) => signal);
  if (run.steps.some((step) => step.thread !== MAIN_THREAD || (step.kind === 'tool' && step.delegate)))
    features.push('subagent');
  if (charges.some(({ costUsd, tokens }) => costUsd === null && totalTokens(tokens) !== null))
    features.push('unpriced');
  if (row.hasNote) features.push('note');
  if (row.hasOwnVerdict) features.push('override');
  return features;
}

/** Adds up charges by quarter hour and model. Rounding is carried along, so the rows sum to the run's exact cost. */
function buildUsageRows(charges: Charge[], fallbackTime: number | null) {
  const keyed = charges.map((charge) => {
    const at = charge.at ?? fallbackTime;
    const figures = [...TOKEN_KINDS.map((kind) => charge.tokens[kind]), charge.costUsd, charge.isReported ? 0 : null];
    const known = figures.reduce<number>((bits, figure, bit) => (isPresent(figure) ? bits | (1 << bit) : bits), 0);
    return {
      charge,
      key: { quarter: at === null ? -1 : Math.floor(at / QUARTER_MS), model: charge.model ?? '', known },
    };
  });
  let exact = 0;
  let rounded = 0;
  return [...groupBy(keyed, ({ key }) => `${key.quarter} ${key.known} ${key.model}`).values()].flatMap((own) => {
    const usd = sumKnown(own.map(({ charge }) => charge.costUsd));
    exact += usd ?? 0;
    const cost = usd === null ? null : (toNanos(exact) ?? 0) - rounded;
    rounded += cost ?? 0;
    const tokens = sumTokens(own.map(({ charge }) => charge.tokens));
    return own[0] ? [{ ...own[0].key, ...tokens, cost, reportedCost: own[0].charge.isReported ? cost : null }] : [];
  });
}
