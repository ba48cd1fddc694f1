// The files that a page had not imported when it was left. A browser can't read them again unasked, so only names are kept.
import { recall, remember } from '../ui/stored';
import type { UploadJob } from './upload';

const KEY = 'left-behind';
const MAX_KEPT_PATHS = 200;

export interface LeftBehind {
  count: number;
  /** The first of them. */
  paths: string[];
}

export const listPaths = (jobs: UploadJob[]): string[] =>
  jobs.flatMap((job) => job.members ?? job).map(({ path }) => path);

export function keepLeftBehind(paths: string[], earlier: LeftBehind | null): void {
  const all = [...paths, ...(earlier?.paths ?? [])];
  if (all.length) remember(KEY, { count: paths.length + (earlier?.count ?? 0), paths: all.slice(0, MAX_KEPT_PATHS) });
}

/** One page takes them, and hands them on if it is left in turn. */
export function takeLeftBehind(): LeftBehind | null {
  const { count, paths }: Record<string, unknown> = Object(recall(KEY));
  remember(KEY, null);
  return typeof count === 'number' && Array.isArray(paths) ? { count, paths: paths.map(String) } : null;
}

/** Files that are chosen again are no longer missing. Those with no kept name can't be told apart, and go with the rest. */
export function withoutPaths(left: LeftBehind | null, chosen: string[]): LeftBehind | null {
  const again = new Set(chosen);
  const paths = left?.paths.filter((path) => !again.has(path)) ?? [];
  return left && paths.length ? { count: left.count - left.paths.length + paths.length, paths } : null;
}
