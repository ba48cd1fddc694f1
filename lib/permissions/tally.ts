import { getOrAdd } from '../model/collections';
import type { CallCount, CallGroup, CallPlace, ReplayTotals, RunLabel, StoppedRun } from '../model/permissions';
import type { Ruling } from '../model/policy';
import { maskSecrets } from '../secrets/secrets';
import { SOME_PROJECT } from './places';
import { placeOfCall, type RecordedRun } from './recorded-calls';
import type { Judged } from './replay';

/** The longest list that a report holds. Its count is given beside it. */
export const MOST_LISTED = 200;

/** Counts calls, which must come run by run, and keeps the first as an example. */
export class Tally {
  calls = 0;
  runs = 0;
  private lastRun: RecordedRun | null = null;

  constructor(
    readonly judged: Judged,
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

  example(): CallPlace {
    return placeOfCall(this.judged.call, this.run, this.step);
  }

  group(): CallGroup {
    return { id: this.judged.call.id, ...this.example(), ...this.count() };
  }
}

export class Tallies extends Map<string, Tally> {
  count(key: string, judged: Judged, run: RecordedRun, step: number): void {
    getOrAdd(this, key, () => new Tally(judged, run, step)).add(run);
  }

  commonest(limit = MOST_LISTED): [string, Tally][] {
    return [...this].sort(([a, one], [b, other]) => other.calls - one.calls || (a < b ? -1 : 1)).slice(0, limit);
  }
}

export const noTotals = (): ReplayTotals => ({ calls: 0, allow: 0, ask: 0, deny: 0, unknown: 0 });

export function addTo(totals: ReplayTotals, { verdict }: Judged): void {
  totals.calls++;
  totals[verdict.decision]++;
}

export const rulingOf = ({ verdict: { decision, rule, reason } }: Judged): Ruling => ({
  decision,
  rule,
  reason: maskSecrets(reason.replaceAll(SOME_PROJECT, '.')),
});

export const stops = ({ verdict }: Judged): boolean => verdict.decision === 'ask' || verdict.decision === 'deny';

export const labelOf = ({ id, externalId, title, model, status }: RecordedRun): RunLabel => ({
  id,
  externalId,
  title,
  model,
  status,
});

export function stoppedRuns(stopped: Map<RecordedRun, Tally>, limit = MOST_LISTED): StoppedRun[] {
  return [...stopped].slice(0, limit).map(([run, tally]) => ({
    ...labelOf(run),
    call: { ...tally.example(), ...rulingOf(tally.judged) },
    stoppedCalls: tally.calls,
  }));
}
