// A run as its stored fragments give it.
import type { Transcript } from '../features/failures/attempt';
import { type Labels, overlayLabels } from '../model/labels';
import type { MergedRun, RunFragment } from '../model/run';
import type { Fallbacks, ImportOptions } from '../model/source';
import { MAIN_THREAD } from '../model/step';
import { memoize } from '../util/collections';
import { splitPath } from '../util/paths';
import { findMainModel } from './assemble/account';
import { getLinkPaths, getPathSuffixes, guessCaseNames } from './assemble/linking';
import { mergeFragments } from './assemble/merge';

export interface StoredFragment extends RunFragment {
  ordinal: number;
  source: {
    id: number;
    uid: string;
    contentId: number;
    name: string;
    path: string;
    aliases: string[];
    options: ImportOptions;
    fallbacks: Fallbacks;
    importedAt: number;
    runningRuns: string[];
    config: string;
  };
}

export type StoredRun = MergedRun<StoredFragment>;

/** Null if no source holds the run, or only files that label it. */
export function assembleRun(uid: string, stored: StoredFragment[]): StoredRun | null {
  if (!stored.some((part) => part.ending !== null || part.steps.length > 0)) return null;
  const run = mergeFragments(stored);
  const isBeingWritten = stored.some(({ source }) => source.runningRuns.includes(uid));
  return isBeingWritten && mayContinue(run) ? { ...run, ending: 'running', endingDetail: null } : run;
}

/** In a log, an API error that is the last line so far is usually being retried. A stream says when it gives up. */
const mayContinue = ({ ending, parts }: StoredRun): boolean =>
  ending === 'incomplete' ||
  ending === 'unknown' ||
  (ending === 'api_error' && parts.every(({ role }) => role === 'record'));

/** Flags override files, and files rank in fragment order. The model that ran counts as an explicit label. */
export const getRunLabels = memoize((run: StoredRun): { flagged: Labels; stated: Labels } => {
  const flagged = run.parts.map(({ source }) => source.options.labels).reduceRight(overlayLabels, {});
  const layers = [flagged, ...run.parts.map(({ labels }) => labels)];
  return { flagged, stated: layers.reduceRight(overlayLabels, { model: findMainModel(run) ?? undefined }) };
});

export const buildTranscript = (run: StoredRun, readBody: Transcript['inputOf']): Transcript => ({
  run,
  inputOf: readBody,
  outputOf: (step) => (step.kind === 'tool' ? readBody({ ...step, content: step.result }) : null),
});

/** True if a later file's fragment is the same run as an earlier one, and has all its steps. */
export function isContinuation(later: RunFragment & { uid: string }, earlier: RunFragment & { uid: string }): boolean {
  const isOpen = earlier.ending === null || earlier.ending === 'unknown' || earlier.ending === 'incomplete';
  if (earlier.idIsUnique ? later.uid !== earlier.uid : !isOpen) return false;
  const steps = new Set(later.steps.map(({ id, summary }) => `${id} ${summary}`));
  return earlier.steps.every(({ id, summary }) => steps.has(`${id} ${summary}`));
}

/** The values that results can find a run by. `lone` is the name of a file that came with no folder. */
export function listLinkKeys(run: StoredRun, labels: Labels) {
  // Results never refer to a run by a subagent's file.
  const main = run.parts.filter(({ steps, ending }) => ending || steps.some(({ thread }) => thread === MAIN_THREAD));
  const paths = main.flatMap(({ source }) => [source.path, ...source.aliases]);
  return {
    session: run.externalId === null ? [] : [run.externalId],
    former: run.parts.flatMap(({ formerRunIds = [] }) => formerRunIds),
    path: paths.flatMap(getLinkPaths).flatMap(getPathSuffixes),
    lone: paths.filter((path) => splitPath(path).length === 1).flatMap(getPathSuffixes),
    case: labels.case ? [labels.case] : paths.flatMap(guessCaseNames),
  };
}
