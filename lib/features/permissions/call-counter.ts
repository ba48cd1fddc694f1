import type { Ruling } from '../../model/policy';
import { getOrAdd } from '../../util/collections';
import { maskSecrets } from '../../util/secrets/secrets';
import { toIso } from '../../util/time';
import { SOME_PROJECT } from './places';
import { locateCall, type RecordedRun } from './recorded-calls';
import type { JudgedCall } from './replay';
import type { CallCount, CallGroup, CallLocation, ReplayTotals, RunLabel } from './types';

/** The longest list that a report holds. Its count is given beside it. */
export const MAX_LISTED_ITEMS = 200;

/** Counts calls, which must come run by run, and keeps the first as an example. */
export class CallCounter {
  calls = 0;
  runs = 0;
  private lastRun: RecordedRun | null = null;

  constructor(
    readonly judged: JudgedCall,
    private readonly run: RecordedRun,
    private readonly step: number,
  ) {}

  add(run: RecordedRun): void {
    this.calls++;
    if (run !== this.lastRun) this.runs++;
    this.lastRun = run;
  }

  count(): CallCount {
    return { calls: this.calls, runs: this.runs };
  }

  example(): CallLocation {
    return locateCall(this.judged.call, this.run, this.step);
  }

  group(): CallGroup {
    return { id: this.judged.call.id, ...this.example(), ...this.count() };
  }
}

export class CallCounters extends Map<string, CallCounter> {
  count(key: string, judged: JudgedCall, run: RecordedRun, step: number): void {
    getOrAdd(this, key, () => new CallCounter(judged, run, step)).add(run);
  }

  commonest(limit = MAX_LISTED_ITEMS): [string, CallCounter][] {
    return [...this].sort(([a, one], [b, other]) => other.calls - one.calls || (a < b ? -1 : 1)).slice(0, limit);
  }
}

export const emptyTotals = (): ReplayTotals => ({ calls: 0, allow: 0, ask: 0, deny: 0, unknown: 0 });

export function addToTotals(totals: ReplayTotals, { verdict }: JudgedCall): void {
  totals.calls++;
  totals[verdict.decision]++;
}

export const toRuling = ({ verdict: { decision, rule, reason } }: JudgedCall): Ruling => ({
  decision,
  rule,
  reason: maskSecrets(reason.replaceAll(SOME_PROJECT, '.')),
});

export const stopsRun = ({ verdict }: JudgedCall): boolean => verdict.decision === 'ask' || verdict.decision === 'deny';

export function toRunLabel(run: RecordedRun): RunLabel {
  const { id, externalId, title, model, variant, trial, status } = run;
  return { id, externalId, title, model, variant, case: run.case, trial, status, startedAt: toIso(run.startedAt) };
}
