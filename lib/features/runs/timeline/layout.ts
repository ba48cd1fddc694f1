import { getElapsedMs, type Outcome } from '../../../model/step';
import { promptTokens } from '../../../model/tokens';
import { groupBy } from '../../../util/collections';
import type { CallView, RunDetail, StepView } from '../types';
import { Axis, type Span } from './axis';

export type Tone = Outcome | 'model' | 'prompt' | 'event';

export interface Bar {
  /** As shares of the width. */
  start: number;
  end: number;
  row: number;
  tone: Tone;
  /** The numbers of the first and last step that it stands for. */
  steps: Span;
  call?: CallView;
}

export interface Lane {
  thread: string;
  name: string;
  rows: number;
  bars: Bar[];
  /** Tokens in context, at the start of each model call. */
  context: { at: number; tokens: number }[];
}

export interface Timeline {
  /** False where the file has too few times, and a step is then one unit wide. */
  isTimed: boolean;
  axis: Axis;
  lanes: Lane[];
}

type Item = Omit<Bar, 'start' | 'end' | 'row'> & { thread: string; span: Span };
type Run = Pick<RunDetail, 'steps' | 'calls' | 'threads'>;

const MAX_ROWS = 8;
const TIMED_SHARE = 0.8;

function getTone(step: StepView): Tone {
  if (step.outcome) return step.outcome;
  if (step.kind === 'event') return step.isError ? 'error' : 'event';
  return step.kind === 'prompt' ? 'prompt' : 'model';
}

/** Calls that overlap take up to `maxRows` rows of their lane, and the rest share the last. */
export function layOut(run: Run, maxRows = MAX_ROWS): Timeline {
  const actions = run.steps.filter(({ kind }) => kind !== 'event' && kind !== 'prompt');
  const times = new Set(run.steps.flatMap(({ startedAt, endedAt }) => [startedAt ?? [], endedAt ?? []].flat()));
  const isTimed =
    times.size > 1 && actions.filter(({ startedAt }) => startedAt !== null).length >= actions.length * TIMED_SHARE;
  const items = isTimed ? listTimedItems(run) : run.steps.map((step) => toItem(step, [step.number - 1, step.number]));
  const spans = items.map(({ span }) => span);
  const axis = new Axis(spans, { folds: isTimed });
  const [itemsOf, callsOf] = [groupBy(items, ({ thread }) => thread), groupBy(run.calls, ({ thread }) => thread)];
  const lanes = run.threads.map(({ id, name }): Lane => {
    const context = (callsOf.get(id) ?? []).flatMap((call) => {
      const tokens = promptTokens(call.tokens);
      const time = isTimed ? (call.startedAt ?? call.endedAt) : call.steps && call.steps[0] - 1;
      return tokens && time !== null ? [{ at: axis.place(time), tokens }] : [];
    });
    return {
      thread: id,
      name,
      ...stack(itemsOf.get(id) ?? [], axis, maxRows),
      context: context.sort((a, b) => a.at - b.at),
    };
  });
  return { isTimed, axis, lanes };
}

const toItem = (step: StepView, span: Span): Item => ({
  thread: step.thread,
  span,
  tone: getTone(step),
  steps: [step.number, step.number],
});

/** A model call is one bar, for the messages and thoughts that it wrote. */
function listTimedItems({ steps, calls }: Run): Item[] {
  const getSpan = (timed: StepView | CallView, fallback: number): Span => {
    const end = timed.endedAt ?? timed.startedAt ?? fallback;
    return [end - (getElapsedMs(timed) ?? 0), end];
  };
  let clock = steps.find(({ startedAt }) => startedAt !== null)?.startedAt ?? 0;
  const ofSteps = steps.flatMap((step) => {
    clock = step.endedAt ?? step.startedAt ?? clock;
    return getTone(step) === 'model' ? [] : [toItem(step, getSpan(step, clock))];
  });
  const ofCalls = calls.flatMap((call): Item[] =>
    call.steps && call.endedAt !== null
      ? [{ thread: call.thread, span: getSpan(call, 0), tone: 'model', steps: call.steps, call }]
      : [],
  );
  return [...ofCalls, ...ofSteps];
}

/** Each bar takes the first row that is free, so tool calls that overlap stack. Everything else stays in the first. */
function stack(items: Item[], axis: Axis, maxRows: number): Pick<Lane, 'bars' | 'rows'> {
  const freeFrom: number[] = [-Infinity];
  const bars = items
    .toSorted((a, b) => a.span[0] - b.span[0])
    .map(({ thread: _, span: [from, to], ...bar }) => {
      const staysInFirst = bar.tone === 'prompt' || bar.tone === 'event' || bar.tone === 'model';
      const free = staysInFirst ? 0 : freeFrom.findIndex((time) => time <= from);
      const row = free < 0 ? Math.min(freeFrom.length, maxRows - 1) : free;
      if (bar.tone !== 'model') freeFrom[row] = Math.max(freeFrom[row] ?? to, to);
      return { ...bar, row, start: axis.place(from), end: axis.place(to) };
    });
  return { bars, rows: freeFrom.length };
}

const DRAW_ORDER: Tone[] = ['model', 'event', 'ok', 'unanswered', 'prompt', 'denied', 'error'];

/** The bars in view, at most one per tone in each pixel of a row, sorted so that errors are drawn on top. */
export function visibleBars(bars: Bar[], [left, right]: Span, width: number): Bar[] {
  const pixel = (right - left) / width;
  const drawnTo = new Map<number, number>();
  const kept = bars.filter(({ start, end, row, tone }) => {
    const key = row * DRAW_ORDER.length + DRAW_ORDER.indexOf(tone);
    if (end < left || start > right || end < (drawnTo.get(key) ?? -1) + 2 * pixel) return false;
    drawnTo.set(key, end);
    return true;
  });
  return kept.sort((a, b) => DRAW_ORDER.indexOf(a.tone) - DRAW_ORDER.indexOf(b.tone));
}

/** Where the steps with some numbers lie, as shares of the width. Null if none has a bar. */
export function placeSteps(lanes: Lane[], numbers: number[]): Span | null {
  const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
  let [left, right] = [Infinity, -Infinity];
  for (const { bars } of lanes)
    for (const { steps, start, end } of bars)
      if (steps[0] <= last && steps[1] >= first && numbers.some((number) => steps[0] <= number && number <= steps[1]))
        [left, right] = [Math.min(left, start), Math.max(right, end)];
  return left <= right ? [left, right] : null;
}

const MIN_WINDOW_SHARE = 1e-6;

/** A window of the given width around a point, kept inside the run. */
export function windowAround(centre: number, width: number, share = 0.5): Span {
  const size = Math.min(Math.max(width, MIN_WINDOW_SHARE), 1);
  const left = Math.min(Math.max(centre - size * share, 0), 1 - size);
  return [left, left + size];
}
