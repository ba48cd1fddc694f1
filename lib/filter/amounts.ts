// The numbers and times in a filter's values.
import { DAY_MS, fromWallTime } from '../util/calendar';
import { UserError } from '../util/errors';
import { NUMBER_FIELDS, type NumberField } from './fields';

const TIME_UNITS = new Map(
  Object.entries({ ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS }),
);
const COUNT_UNITS = new Map(Object.entries({ '': 1, k: 1e3, m: 1e6 }));

function parseWithUnit(value: string, units: Map<string, number>): number | null {
  const [, amount, unit = ''] = /^\$?(-?(?:\d+\.?\d*|\.\d+))([a-z]*)$/.exec(value.toLowerCase()) ?? [];
  const factor = units.get(unit);
  return amount === undefined || factor === undefined ? null : Number((Number(amount) * factor).toPrecision(15));
}

export function parseAmount(field: NumberField, value: string): number {
  const amount = value === '0' ? 0 : parseWithUnit(value, field === 'duration' ? TIME_UNITS : COUNT_UNITS);
  if (amount === null)
    throw new UserError(`"${value}" is no value for ${field}, which is ${NUMBER_FIELDS[field].help}`);
  return amount;
}

export function parseTime(value: string, timeZone: string, now: number): number {
  const span = parseWithUnit(value, TIME_UNITS);
  if (span !== null) return now - span;
  const [, date, clock = 'T00:00', zone] =
    /^(\d{4}-\d{2}-\d{2})(T\d{2}:\d{2}(?::[\d.]+)?)?(Z|[+-]\d{2}:\d{2})?$/.exec(value) ?? [];
  const time = Date.parse(`${date}${clock}${zone ?? 'Z'}`);
  const isRealDay = date !== undefined && new Date(`${date}T00:00Z`).getUTCDate() === Number(date.slice(8));
  if (!isRealDay || Number.isNaN(time)) {
    throw new UserError(`"${value}" is not a date. Write 2026-12-01, 2026-12-01T09:30 or a span such as 7d.`);
  }
  return zone ? time : fromWallTime(time, timeZone);
}
