// The terms that ask about a run's calls: how long they took, and what they spent.
import { DAY_MS } from '../util/calendar';
import { isOneOf } from '../util/collections';
import { UserError } from '../util/errors';
import { parseAmount, parseTime } from './amounts';
import { SPEND_KINDS, type SpendKind } from './fields';

/** It holds `from`, and not `to`. */
export interface Range {
  from: number;
  to: number;
}

/** With no tool it is about calls to a model, and with no model about any. An empty model is an unknown one. */
export interface Took extends Range {
  tool: string | null;
  model: string | null;
}

export interface Spent {
  what: SpendKind;
  /** With none, spend that has no time counts too. */
  period: Range | null;
  model: string | null;
}

export function parseTook(value: string, isExact: boolean): Took {
  const [, name, from, to] = /^(.+):([^-:]+)-([^-:]*)$/s.exec(value) ?? [];
  if (!name || !from)
    throw new UserError(`"took:${value}" needs a tool and a range, such as took:Bash:2s-5s or took:model:1m-.`);
  const [, model = null] = /^model@(.*)$/s.exec(name) ?? [];
  return {
    // An exact `model` is a tool of that name.
    tool: model !== null || (name === 'model' && !isExact) ? null : name,
    model,
    from: parseAmount('duration', from),
    to: to ? parseAmount('duration', to) : Number.MAX_SAFE_INTEGER,
  };
}

export function parseSpent(value: string, timeZone: string, now: number): Spent {
  const [, what = '', period, model = null] = /^([^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(value) ?? [];
  if (!isOneOf(SPEND_KINDS, what))
    throw new UserError(
      `"spent:${value}" must begin with one of ${SPEND_KINDS.join(', ')}, as in spent:cost:2026-12-01@haiku-4-5.`,
    );
  return { what, period: period === undefined ? null : parsePeriod(period, timeZone, now), model };
}

/** `a..b`, either of which may be left out, or one day. */
function parsePeriod(text: string, timeZone: string, now: number): Range {
  const read = (moment: string) => parseTime(moment, timeZone, now);
  const [from = '', to] = text.split('..');
  if (to !== undefined) return { from: from ? read(from) : 0, to: to ? read(to) : Number.MAX_SAFE_INTEGER };
  if (!/^\d{4}-\d\d-\d\d$/.test(from))
    throw new UserError(`"${text}" is not a period. Write a day such as 2026-12-01, 2026-12-01..2026-12-08 or 7d..`);
  return { from: read(from), to: read(new Date(Date.parse(from) + DAY_MS).toISOString().slice(0, 10)) };
}
