// Which model made a call. A guest is a model other than the run's own: a subagent's, or one that was switched to.
import { getModelFamily } from '../../model/names';
import type { ModelCall } from '../../model/run';
import type { GuestCalls, ToolStep } from '../../model/step';
import { distinct, getOrAdd, groupBy, isPresent } from '../../util/collections';

export type Column = string | null;

/** `guestCalls` is null too where all calls are to count in the run's column. */
export interface PlacedRun {
  column: Column;
  guestCalls: GuestCalls[] | null;
}

/** A step that names no request, as in a hook log, goes to the model that its thread began with. */
export function findGuestCalls(
  calls: (ToolStep & { number: number })[],
  requests: ModelCall[],
  ownModel: string | null,
): GuestCalls[] | null {
  const named = requests.filter(({ model }) => model);
  const isGuest = (model: string | null) => model && ownModel && getModelFamily(model) !== getModelFamily(ownModel);
  const guestModels = new Set(distinct(named.map(({ model }) => model)).filter(isGuest));
  if (guestModels.size === 0) return null;
  const byId = new Map(named.map(({ id, model }) => [id, model]));
  const byThread = new Map(named.toReversed().map(({ thread, model }) => [thread, model]));
  const guests = calls.flatMap(({ call, thread, tool, number }) => {
    const model = byId.get(call ?? '') ?? byThread.get(thread);
    return model && guestModels.has(model) ? { model, tool, number } : [];
  });
  const groups = [...groupBy(guests, ({ model, tool }) => `${model}\0${tool}`).values()];
  const found = groups.flatMap(([first, ...rest]) =>
    first ? { model: first.model, tool: first.tool, steps: [first, ...rest].map(({ number }) => number) } : [],
  );
  return found.length ? found : null;
}

/** Puts each call in a column. A guest joins the column of runs of its model, however their label spells it. */
export class Callers {
  private readonly spellings: Map<string, string[]>;
  private readonly guestSteps = new Map<PlacedRun, Map<number, string>>();

  constructor(runs: { column: Column }[]) {
    const columns = distinct(runs.map(({ column }) => column)).filter(isPresent);
    this.spellings = groupBy(columns.sort(), getModelFamily);
  }

  findColumn(run: PlacedRun, step: number): Column {
    const { column, guestCalls } = run;
    if (!guestCalls) return column;
    const listSteps = () =>
      new Map(guestCalls.flatMap(({ model, steps }) => steps.map((one) => [one, this.toColumn(model, run)] as const)));
    return getOrAdd(this.guestSteps, run, listSteps).get(step) ?? column;
  }

  /** The columns, besides its own, in which a run has calls. */
  listGuests(run: PlacedRun): string[] {
    const columns = distinct((run.guestCalls ?? []).map(({ model }) => this.toColumn(model, run)));
    return columns.filter((column) => column !== run.column);
  }

  private toColumn(model: string, { column }: PlacedRun): string {
    const known = this.spellings.get(getModelFamily(model)) ?? [];
    return known.find((one) => one === column) ?? known.find((one) => one === model) ?? known[0] ?? model;
  }
}
