// How far a long read has come. Whoever runs the thread decides where that goes; by default, nowhere.

export interface Progress {
  /** What is being done to the items, such as "Judging runs". */
  task: string;
  done: number;
  total: number;
}

export interface RunningRead {
  seconds: number;
  /** Null until the read reports, which a single query can't. */
  progress: Progress | null;
}

const ITEMS_PER_REPORT = 100;

let listener: (progress: Progress) => void = () => {};

export function onProgress(listen: typeof listener): void {
  listener = listen;
}

export const reportProgress = (progress: Progress): void => listener(progress);

/** What `work` reports is passed on as the next `size` items of `whole`. */
export function reportAsPart<T>(whole: Progress, size: number, work: () => T): T {
  const outer = listener;
  listener = ({ done, total }) => outer({ ...whole, done: whole.done + Math.floor((size * done) / total) });
  try {
    return work();
  } finally {
    listener = outer;
  }
}

/** Calls `visit` for each item, and reports how many are done. */
export function visitWithProgress<T>(task: string, items: readonly T[], visit: (item: T) => void): void {
  for (const [done, item] of items.entries()) {
    if (done % ITEMS_PER_REPORT === 0) reportProgress({ task, done, total: items.length });
    visit(item);
  }
}
