// The columns that the matrix, its summary and a policy's rules are counted in.
import { term } from '../../filter/edit';
import { ARM_SEPARATOR } from '../../model/names';
import { compareNatural, groupBy, sumOf } from '../../util/collections';
import type { Column } from './callers';
import type { ColumnField, PermissionColumn } from './types';

const MAX_COLUMNS = 100;

export interface ColumnRuns {
  column: Column;
  runs: number;
}

/**
 * The columns with most runs, those that made a call first; batches and cases in the order of their names. `guests`
 * holds a column once for each run of another model in which it has calls.
 */
export function chooseColumns(runs: ColumnRuns[], by: ColumnField, guests: Column[], calling = new Set<Column>()) {
  const byName = (a: PermissionColumn, b: PermissionColumn) =>
    Number(a.value === null) - Number(b.value === null) || compareNatural(a.value ?? '', b.value ?? '');
  const [own, visits] = [groupBy(runs, ({ column }) => column), groupBy(guests, (column) => column)];
  const all = [...new Set([...own.keys(), ...guests])]
    .map((value): PermissionColumn => {
      const guestRuns = visits.get(value)?.length;
      return { value, runs: sumOf(own.get(value) ?? [], (one) => one.runs), ...(guestRuns && { guestRuns }) };
    })
    .sort((a, b) => Number(calling.has(b.value)) - Number(calling.has(a.value)) || b.runs - a.runs || byName(a, b));
  const columns = all.slice(0, MAX_COLUMNS);
  return {
    columns: by === 'batch' || by === 'case' ? columns.sort(byName) : columns,
    columnsLeftOut: all.length - columns.length,
  };
}

export function splitArm(arm: Column): { model: Column; variant: Column } {
  const [model, ...variant] = (arm ?? '').split(ARM_SEPARATOR);
  return { model: model || null, variant: variant.join(ARM_SEPARATOR) || null };
}

/** The filter that selects a column's own runs. */
export function toColumnFilter(by: ColumnField, value: Column): string {
  if (by !== 'arm') return term(by, value);
  const { model, variant } = splitArm(value);
  return `${term('model', model)} ${term('variant', variant)}`;
}
