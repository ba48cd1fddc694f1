import { MAIN_THREAD } from '../../../model/step';
import type { StepView } from '../types';

/** A long run's first stored block has this many, so the rule never has to read the whole run. */
const JUDGED_STEPS = 250;
const MIN_DIALOGUE_PROMPTS = 3;
const MAX_CALLS_PER_PROMPT = 5;

export const isTalk = ({ kind }: Pick<StepView, 'kind'>): boolean => kind === 'prompt' || kind === 'message';

/**
 * Whether a run opens as a conversation. At its start, the main agent's prompts and messages outnumber its calls, or
 * the user keeps speaking. The second keeps a support dialogue that looks up a dozen records with the rest of its suite.
 */
export function isMostlyTalk(steps: StepView[]): boolean {
  const main = steps.slice(0, JUDGED_STEPS).filter(({ thread }) => thread === MAIN_THREAD);
  const count = (wanted: StepView['kind']) => main.filter(({ kind }) => kind === wanted).length;
  const [prompts, calls] = [count('prompt'), count('tool')];
  const isDialogue = prompts >= MIN_DIALOGUE_PROMPTS && calls <= prompts * MAX_CALLS_PER_PROMPT;
  return isDialogue || prompts + count('message') > calls;
}
