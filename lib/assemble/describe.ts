// What a run is called, and the little that a list shows of it.
import { baseName, relativeTo } from '../model/paths';
import type { Grade } from '../model/result';
import type { Ending } from '../model/run';
import { MAIN_THREAD, type Outcome, type Step } from '../model/step';
import { oneLine } from '../model/text';
import type { MergedRun } from './merge';

const STRIP_LENGTH = 40;
const STRIP_LETTERS: [Outcome, string][] = [
  ['denied', 'd'],
  ['error', 'e'],
  ['unanswered', 'u'],
  ['ok', 'o'],
];

export function titleOf({ steps, title, externalId }: MergedRun): string {
  const main = steps.filter(({ thread }) => thread === MAIN_THREAD);
  const scope = main.length ? main : steps;
  // A slash command can set the agent to work as a prompt does.
  const firstReply = scope.findIndex(({ call }) => call !== null);
  const opening = firstReply < 0 ? scope : scope.slice(0, firstReply);
  const first = (test: (step: Step) => boolean) => scope.find((step) => test(step) && step.summary)?.summary;
  return (
    opening.find(({ kind }) => kind === 'prompt')?.summary ??
    opening.findLast((step) => step.kind === 'event' && step.summary.startsWith('/'))?.summary ??
    first(({ kind }) => kind === 'prompt') ??
    title ??
    first(({ kind }) => kind === 'message') ??
    externalId ??
    'Untitled run'
  );
}

/** Taken from the run's own folder, because the folder that holds its log can't be decoded. */
export const projectOf = (cwd: string | null): string | null => cwd && baseName(cwd).toWellFormed();

/** A letter a tool call; past a length, a letter stands for several and shows the worst of them. */
export function stripOf(outcomes: Outcome[]): string {
  const size = Math.ceil(outcomes.length / STRIP_LENGTH);
  let strip = '';
  for (let start = 0; start < outcomes.length; start += size) {
    const group = outcomes.slice(start, start + size);
    strip += STRIP_LETTERS.find(([outcome]) => group.includes(outcome))?.[1];
  }
  return strip;
}

/** Where a failed run's reader should start: its last error, unless the same call later worked; else its last word. */
export function focusOf({ steps, ending }: MergedRun): Step | undefined {
  const last = steps.findLastIndex((step) => step.kind === 'tool' && step.outcome !== 'ok');
  const call = steps[last];
  const isMended = steps
    .slice(last + 1)
    .some(
      (step) =>
        step.kind === 'tool' && call?.kind === 'tool' && step.tool === call.tool && step.summary === call.summary,
    );
  const apiError =
    ending === 'api_error' ? steps.findLast((step) => step.kind === 'event' && step.event === 'api_error') : undefined;
  const lastWord = ending === 'completed' ? steps.findLast(({ kind }) => kind === 'message') : undefined;
  return apiError ?? (isMended ? undefined : call) ?? lastWord ?? steps.at(-1);
}

const ENDING_REASONS: Partial<Record<Ending, string>> = {
  max_turns: 'Reached the turn limit',
  max_budget: 'Reached the budget',
  api_error: 'Stopped by an API error',
  error: 'Ended with an error',
  interrupted: 'Interrupted',
  incomplete: 'The stream stops before its result line',
};

/** What the files themselves say went wrong: how the run ended, else the grader's reason. */
export function reasonOf(run: MergedRun, grade: Pick<Grade, 'reason' | 'error' | 'verdict'> | null): string {
  const abnormal = ENDING_REASONS[run.ending];
  const graded = grade?.verdict === 'errored' ? (grade.error ?? grade.reason) : (grade?.reason ?? grade?.error);
  const reason = abnormal
    ? (run.endingDetail ?? abnormal)
    : (graded ?? `Graded as ${grade?.verdict}, with no reason given`);
  return oneLine(relativeTo(run.cwd, reason), 300);
}
