// A long run's steps are also stored in blocks, ready to show, so that it opens without being merged first.
import type { StepView } from '../../features/runs/types';
import { flatMap } from '../../util/collections';
import { pack } from '../../util/compress';
import type { Account } from '../assemble/account';
import { type BodyLocation, buildRunFrame, buildStepViews, locateBodies, type RunFrame } from '../run-view';
import type { StoredFragment, StoredRun } from '../stored-run';

export const LONG_RUN_STEPS = 1500;
const BLOCK_STEPS = 250;

export interface StepBlockHead {
  frame: RunFrame;
  parts: Pick<StoredFragment, 'ordinal' | 'source'>[];
}

export interface StepBlock {
  steps: StepView[];
  places: BodyLocation[];
}

export function buildStepBlocks(run: StoredRun, account: Account, repeated: Set<string>) {
  if (run.steps.length < LONG_RUN_STEPS) return [];
  const head: StepBlockHead = {
    frame: buildRunFrame(run, account),
    parts: run.parts.map(({ ordinal, source }) => ({ ordinal, source })),
  };
  const blocks = [{ first: 0, stepIds: '', data: pack(head) }];
  const views = buildStepViews(run, repeated);
  for (let start = 0; start < views.length; start += BLOCK_STEPS) {
    const steps = views.slice(start, start + BLOCK_STEPS);
    const block: StepBlock = { steps, places: run.steps.slice(start, start + BLOCK_STEPS).map(locateBodies) };
    const ids = flatMap(steps, ({ id, formerIds = [] }) => [id, ...formerIds]);
    blocks.push({ first: start + 1, stepIds: ` ${ids.join(' ')} `, data: pack(block) });
  }
  return blocks;
}
