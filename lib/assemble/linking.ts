// How a result finds its run when it names none: by equal labels, else by a file named after its case.
import { getOrAdd } from '../model/collections';
import type { Labels } from '../model/labels';
import { modelFamily } from '../model/names';
import { isAbsolute, resolvedSegments, segments, stemOf } from '../model/paths';

export interface Linkable {
  id: number;
  /** Only labels that somebody stated: fallbacks and guesses differ from one import to the next. */
  labels: Labels;
  paths: string[];
}

const PATH_DEPTH = 5;

/** A path's tails, longest first. Files move between machines, so only the end of a path can be trusted. */
export function pathTails(path: string): string[] {
  const parts = resolvedSegments(path.replace(/\.gz$/, '')).slice(-PATH_DEPTH);
  return parts.map((_, index) => parts.slice(index).join('/'));
}

/** Where a row's `trajectory` points, seen from the file that holds the row. */
export function trajectoryPath(trajectory: string, resultsPath: string): string {
  return isAbsolute(trajectory) ? trajectory : [...segments(resultsPath).slice(0, -1), trajectory].join('/');
}

/** The cases that a run's file may be named after: its own name, or its folder's. */
export const caseNamesOf = (path: string): string[] => [stemOf(path), ...segments(path).slice(-2, -1)];

/** Pairs the results and runs of one case. A pair needs each to be the other's one best match. */
export function pairByCase(results: Linkable[], runs: Linkable[]): Map<number, number> {
  const pairs = results.flatMap((result) =>
    runs
      .filter((run) => agree(result.labels, run.labels))
      .map((run) => ({ result: result.id, run: run.id, fit: fitOf(result, run) })),
  );
  const byFit = new Map<number, typeof pairs>();
  for (const pair of pairs) getOrAdd(byFit, pair.fit, () => []).push(pair);
  const links = new Map<number, number>();
  const settledResults = new Set<number>();
  const settledRuns = new Set<number>();
  for (const [, level] of [...byFit].sort((a, b) => b[0] - a[0])) {
    const open = level.filter(({ result, run }) => !settledResults.has(result) && !settledRuns.has(run));
    const [perResult, perRun] = [new Map<number, number>(), new Map<number, number>()];
    for (const { result, run } of open) {
      perResult.set(result, (perResult.get(result) ?? 0) + 1);
      perRun.set(run, (perRun.get(run) ?? 0) + 1);
    }
    for (const { result, run } of open) {
      if (perResult.get(result) === 1 && perRun.get(run) === 1) links.set(result, run);
      // A tie is left unlinked: a wrong link would put one attempt's verdict on another.
      settledResults.add(result);
      settledRuns.add(run);
    }
  }
  return links;
}

const COMPARED = ['suite', 'variant', 'batch', 'trial'] as const;

function agree(result: Labels, run: Labels): boolean {
  if (run.case !== undefined && run.case !== result.case) return false;
  if (result.model && run.model && !isSameModel(result.model, run.model)) return false;
  return COMPARED.every((name) => result[name] === undefined || run[name] === undefined || result[name] === run[name]);
}

/** Rows often shorten a model's name, as `haiku` or `haiku-4-5`. */
function isSameModel(a: string, b: string): boolean {
  const [short = '', long = ''] = [modelFamily(a), modelFamily(b)].sort((x, y) => x.length - y.length);
  return long === short || long.endsWith(`-${short}`) || (!/\d/.test(short) && long.split('-').includes(short));
}

/** Labels outweigh file names; among equals, the run that lies nearest the results file wins. */
function fitOf(result: Linkable, run: Linkable): number {
  const shared = COMPARED.filter((name) => result.labels[name] !== undefined && run.labels[name] !== undefined).length;
  const nearness = Math.max(...result.paths.flatMap((a) => run.paths.map((b) => sharedFolders(a, b))), 0);
  return (run.labels.case === undefined ? 0 : 10_000) + shared * 1000 + nearness;
}

function sharedFolders(a: string, b: string): number {
  const [first, second] = [segments(a).slice(0, -1), segments(b).slice(0, -1)];
  const differs = first.findIndex((folder, index) => folder !== second[index]);
  return differs < 0 ? first.length : differs;
}
