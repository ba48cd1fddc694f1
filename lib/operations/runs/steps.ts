// The text of a run's steps.

import type { StepBlockHead } from '../../derive/rows/step-blocks';
import { type BodyLocation, locateBodies } from '../../derive/run-view';
import { toFindPattern } from '../../features/runs/find';
import type { RawRecord, StepBodies, StepDetail } from '../../features/runs/types';
import { searchableText } from '../../filter/search';
import type { Content } from '../../model/step';
import type { Db } from '../../store/db';
import { loadRun } from '../../store/fragments';
import { loadStepBlock } from '../../store/long-runs';
import { loadFragmentBodies, openBlock, sourceBytes } from '../../store/read/bodies';
import { findRun } from '../../store/read/runs';
import { isPresent } from '../../util/collections';

interface StepAddress {
  id: string;
  /** Its id or its number. */
  step: string;
}

/** An answer stops growing at this size, and the page asks again for the steps that it lacks. */
const MAX_BATCH_CHARACTERS = 1_000_000;

type Location = BodyLocation & { fragment: StepBlockHead['parts'][number] };

/** Finds where the text of a run's steps is kept. A long run is read a block at a time, and a short one once. */
function createLocator(db: Db, runId: string): ((step: string) => Location | null) | null {
  const row = findRun(db, runId);
  if (!row) return null;
  const { id, uid } = row;
  let known: { steps: { id: string }[]; first: number; places: BodyLocation[]; parts: StepBlockHead['parts'] };
  let isWhole = false;
  function load(step: string) {
    const block = loadStepBlock(db, id, step);
    if (block) return { ...block, first: block.steps[0]?.number ?? 1 };
    isWhole = true;
    const { steps = [], parts = [] } = loadRun(db, uid) ?? {};
    return { steps, parts, first: 1, places: steps.map(locateBodies) };
  }
  return (step) => {
    if (!isWhole && !known?.steps.some(({ id }) => id === step)) known = load(step);
    const byId = known.steps.findIndex(({ id }) => id === step);
    const place = known.places[byId < 0 ? Number(step) - known.first : byId];
    const fragment = place && known.parts[place.part];
    return place && fragment ? { ...place, fragment } : null;
  };
}

/** Reads steps one after another, unpacking a block of bodies once for as long as they come from it. */
function createStepReader(db: Db, runId: string): ((step: string) => StepDetail | null) | null {
  const locate = createLocator(db, runId);
  if (!locate) return null;
  const open = new Map<number, ReturnType<typeof openBlock>>();
  function read({ part, fragment }: Location, content: Content | null) {
    if (!content) return null;
    if (!open.get(part)?.(content.body)) open.set(part, openBlock(db, fragment, content.body));
    return open.get(part)?.(content.body) ?? null;
  }
  return (step) => {
    const found = locate(step);
    return found && { input: read(found, found.input), output: read(found, found.output) };
  };
}

export const getStep = (db: Db, { id, step }: StepAddress): StepDetail | null =>
  createStepReader(db, id)?.(step) ?? null;

/** A step that the run does not have comes back empty. */
export function listStepBodies(db: Db, { id, steps }: { id: string; steps: string }): StepBodies | null {
  const read = createStepReader(db, id);
  if (!read) return null;
  const bodies: StepBodies = [];
  let size = 0;
  for (const step of steps.split(',')) {
    const detail = read(step) ?? { input: null, output: null };
    bodies.push({ step, ...detail });
    size += JSON.stringify(detail).length;
    if (size >= MAX_BATCH_CHARACTERS) break;
  }
  return bodies;
}

export function getRawStep(db: Db, { id, step }: StepAddress): RawRecord[] | null {
  const found = createLocator(db, id)?.(step);
  if (!found) return null;
  const { source } = found.fragment;
  return [found.input, found.output].filter(isPresent).map(({ line, offset, length }) => ({
    source: source.name,
    line,
    text: sourceBytes(db, source.contentId, offset, length).toString().trimEnd(),
  }));
}

export function findInRun(db: Db, { id, text }: { id: string; text: string }): string[] | null {
  const row = findRun(db, id);
  const run = row && loadRun(db, row.uid);
  if (!run) return null;
  const pattern = toFindPattern(text);
  const holds = (candidate: string) => candidate.search(pattern) >= 0;
  const found = new Set<string>();
  for (const part of run.parts)
    for (const [step, body] of loadFragmentBodies(db, part)) if (holds(searchableText(body))) found.add(step);
  return run.steps
    .filter((step) => found.has(step.id) || holds(step.summary) || (step.kind === 'tool' && holds(step.tool)))
    .map((step) => step.id);
}
