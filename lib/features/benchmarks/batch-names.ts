import { groupBy } from '../../util/collections';
import { formatBucket, formatMoment } from '../../util/time';

const GENERATED = [
  /^import-\d{4}-\d\d-\d\d-\d{6}(?:-\d+)*$/,
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i,
  // Inspect's run ids: 22 letters and digits, in both cases.
  /^(?=.*[a-z])(?=(?:.*[A-Z]){4})[A-Za-z\d]{22}$/,
  // promptfoo's eval ids.
  /^eval-\w{3}-\d{4}-\d\d-\d\dT/,
];

/** True of an id that a program made up. A commit's hash is not one, since people look it up. */
export const isGeneratedName = (batch: string): boolean => GENERATED.some((pattern) => pattern.test(batch));

/** A time to the second, as tau2, Terminal-Bench and older promptfoo name their runs. */
const TIMESTAMP = /^\d{4}-\d\d-\d\d(?:T|__)\d\d[:-]\d\d[:-]\d\d(?:\.\d+)?Z?$/;

export const isShownByTime = (batch: string): boolean => isGeneratedName(batch) || TIMESTAMP.test(batch);

/** Without a suite, the batch as a whole. */
export interface BatchId {
  suite: string | null;
  batch: string;
}

export const toBatchKey = ({ suite, batch }: BatchId): string => JSON.stringify([suite, batch]);

/** Batches of one day are told apart by the clock, in any year. */
function nameBatch({ batch, began }: { batch: string; began: number }, timeZone: string): string {
  if (!isShownByTime(batch)) return batch;
  const moment = formatMoment(began, timeZone);
  return moment.includes(':') ? moment : formatBucket(began, 'hour', timeZone, { withYear: true });
}

/** Names by batch, for batches given newest first. Those that began in the same minute are numbered from the oldest. */
export function nameBatches(batches: { batch: string; began: number }[], timeZone: string): Map<string, string> {
  return new Map(
    [...groupBy(batches, (one) => nameBatch(one, timeZone))].flatMap(([name, own]) =>
      own.map(({ batch }, index) => [batch, own.length > 1 ? `${name} (${own.length - index})` : name] as const),
    ),
  );
}
