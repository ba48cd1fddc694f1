// Policy coverage: which rules the runs exercised, and which calls would still prompt.
import { distinct, getOrAdd, sumOf } from '../../util/collections';
import { digest } from '../../util/digest';
import { findBypassedRules } from './bypasses';
import { toRuling } from './call-counter';
import {
  addCounts,
  type CallTallies,
  listCommonest,
  loadExamples,
  mergeMaps,
  mergeTallies,
  type RunParts,
  type RunPlace,
  tallyCall,
} from './call-tallies';
import { Callers, type Column } from './callers';
import { type ColumnRuns, chooseColumns } from './columns';
import { listCandidateRules } from './grants';
import type { RecordedRun } from './recorded-calls';
import type { JudgedCall, Replay } from './replay';
import { listFindings, listRules, type Slips } from './replay-findings';
import { ruleKey } from './rule';
import { replayKinds } from './run-tallies';
import { buildSummary, createSummarySums, makeSummaryAdder, mergeSummarySums } from './summary';
import type { ColumnField, ColumnView, PolicyCoverage, RecurringPrompt } from './types';

const MAX_PROMPTS = 20;
const MAX_BYPASS_EXAMPLES = 5;

/** The allow rules that would remove a call's prompt; empty if any part of the call has no safe rule. */
function findRulesToAllow({ verdict }: JudgedCall): string[] {
  const rules = verdict.needs.map((need) => listCandidateRules(need)[0]);
  return rules.every((rule) => rule !== undefined) ? distinct(rules) : [];
}

/** Calls share a prompt id if the same new rules would allow them, or the same ask rule matches them. */
export function getPromptId(judged: JudgedCall): string | null {
  if (judged.verdict.decision !== 'ask') return null;
  return digest([findRulesToAllow(judged).join('\n') || (judged.verdict.rule ?? toRuling(judged).reason)], 12);
}

const createSums = () => ({
  summary: createSummarySums(),
  hits: new Map() as CallTallies,
  prompts: new Map() as CallTallies,
  /** These two are by rule. */
  cells: new Map<string, Map<Column, number>>(),
  slips: new Map<string, CallTallies>(),
  /** For each column, the runs of other models in which it has calls. */
  guestRuns: new Map<Column, number>(),
});

type Sums = ReturnType<typeof createSums>;

const mergeSums = (parts: Sums[]): Sums => ({
  summary: mergeSummarySums(parts.map(({ summary }) => summary)),
  hits: mergeTallies(parts.map(({ hits }) => hits)),
  prompts: mergeTallies(parts.map(({ prompts }) => prompts)),
  cells: mergeMaps(
    parts.map(({ cells }) => cells),
    (a, b) => addCounts([a, b]),
  ),
  slips: mergeMaps(
    parts.map(({ slips }) => slips),
    (a, b) => mergeTallies([a, b]),
  ),
  guestRuns: addCounts(parts.map(({ guestRuns }) => guestRuns)),
});

const addOne = <K>(counts: Map<K, number>, key: K) => counts.set(key, (counts.get(key) ?? 0) + 1);

const gatherFacts = (judged: JudgedCall) => ({
  rules: judged.verdict.hits.map(ruleKey),
  prompt: getPromptId(judged),
  slipped: findBypassedRules(judged).map(ruleKey),
});

function sumCoverage(parts: RunParts, replay: Replay, own: ColumnRuns[]): Sums {
  const facts = new Map<JudgedCall, ReturnType<typeof gatherFacts>>();
  return parts.fold((visitRuns) => {
    const [sums, callers] = [createSums(), new Callers(own)];
    const add = makeSummaryAdder(replay, sums.summary, (judged) => {
      const { rules, prompt, slipped } = getOrAdd(facts, judged, () => gatherFacts(judged));
      return (run: RecordedRun, place: RunPlace, step: number) => {
        for (const rule of rules) {
          tallyCall(sums.hits, rule, place, step, judged.key);
          addOne(
            getOrAdd(sums.cells, rule, () => new Map()),
            callers.findColumn(run, step),
          );
        }
        if (prompt) tallyCall(sums.prompts, prompt, place, step, judged.key);
        for (const rule of slipped)
          tallyCall(
            getOrAdd(sums.slips, rule, () => new Map()),
            judged.call.id,
            place,
            step,
            judged.key,
          );
      };
    });
    visitRuns((run, place) => {
      add(run, place);
      if (run.isClaude && run.guestCalls) for (const guest of callers.listGuests(run)) addOne(sums.guestRuns, guest);
    });
    return sums;
  }, mergeSums);
}

/** `own` counts the runs that the policy applies to. */
export function computeCoverage(
  parts: RunParts,
  replay: Replay,
  own: ColumnRuns[],
  by: ColumnField,
): Omit<PolicyCoverage, keyof ColumnView> {
  const { hits, cells, guestRuns, ...sums } = sumCoverage(parts, replay, own);
  const all = replayKinds(parts, replay, sums.summary.kinds);
  const summary = buildSummary(parts, all, sums.summary);
  const guests = [...guestRuns].flatMap(([column, runs]) => Array<Column>(runs).fill(column));
  const { columns } = chooseColumns(own, by, guests);
  const rules = listRules(all).map((rule) => {
    const { calls = 0, runs = 0 } = hits.get(ruleKey(rule)) ?? {};
    const counts = columns.map(({ value }) => cells.get(ruleKey(rule))?.get(value) ?? 0);
    return { list: rule.list, rule: rule.text, calls, runs, cells: counts };
  });
  const loadCommonest = (tallies: CallTallies, limit: number) =>
    loadExamples(
      parts,
      all,
      listCommonest(tallies, limit).map(([id, tally]) => ({ ...tally, id })),
    );
  const slips = [...sums.slips].map(([rule, tallies]): [string, Slips] => {
    const examples = loadCommonest(tallies, MAX_BYPASS_EXAMPLES).map(({ example }) => example.group);
    return [rule, { calls: sumOf(tallies.values(), ({ calls }) => calls), examples }];
  });
  const rulesExercised = rules.filter(({ calls }) => calls > 0).length;
  return {
    ...summary,
    permissions: all.merged(),
    columns,
    rules,
    rulesExercised,
    ruleShare: rules.length ? rulesExercised / rules.length : null,
    unpromptedShare: summary.calls ? (summary.allow + summary.deny) / summary.calls : null,
    findings: listFindings(all, (rule) => hits.has(rule), new Map(slips)),
    prompts: loadCommonest(sums.prompts, MAX_PROMPTS).map(
      ({ id, calls, runs, example: { place, ruling, judged } }): RecurringPrompt => ({
        ...{ id, calls, runs },
        example: place,
        reason: ruling.reason,
        rules: findRulesToAllow(judged),
      }),
    ),
  };
}
