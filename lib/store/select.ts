// Raw SQL whose rows take their types from the schema, and are decoded as Drizzle would decode them.
import { type Column, type GetColumnData, SQL, sql } from 'drizzle-orm';
import { memoize } from '../util/collections';
import { compile, type Db } from './db';
import { render } from './render';

/** An expression that holds what a column does, such as its `min` or its name in a subquery. */
interface Like<C extends Column> {
  column: C;
  expression: SQL;
}

export const like = <C extends Column>(column: C, expression: SQL): Like<C> => ({ column, expression });

/** Each column under its bare name, for a subquery or a union that hides its table. */
export const unqualified = <T extends Record<string, Column>>(columns: T) =>
  Object.fromEntries(
    Object.entries(columns).map(([key, column]) => [key, like(column, sql`${sql.identifier(column.name)}`)]),
  ) as { [Key in keyof T]: Like<T[Key]> };

/** A selection of rows, which operations pass from one query to another. */
export type Condition = SQL;

type Fields = Record<string, Column | Like<Column> | SQL>;

type Value<Field> = Field extends Column
  ? GetColumnData<Field>
  : Field extends Like<infer C>
    ? GetColumnData<C>
    : Field extends SQL<infer T>
      ? T
      : never;

export type Row<F extends Fields> = { [Key in keyof F]: Value<F[Key]> };

/** Kept for each list of fields, so that one which is a constant is rendered once. */
const describeFields = memoize((fields: Fields) => {
  const params: unknown[] = [];
  const parts = Object.entries(fields).map(([key, field]) => {
    const [expression, column] =
      field instanceof SQL ? [field, null] : 'expression' in field ? [field.expression, field.column] : [field, field];
    const isEncoded = column?.dataType === 'json' || column?.dataType === 'boolean';
    return {
      key,
      text: `${render(expression, params)} as "${key.replaceAll('"', '""')}"`,
      decoder: isEncoded ? column : null,
    };
  });
  const blank: Record<string, unknown> = Object.fromEntries(parts.map(({ key }) => [key, null]));
  return { text: parts.map(({ text }) => text).join(', '), params, parts, blank };
});

/** The list of fields stands between `before` and `after`. */
function query<F extends Fields>(db: Db, before: SQL | null, fields: F, after: SQL | null): Row<F>[] {
  const listed = describeFields(fields);
  const params: unknown[] = [];
  const start = before ? `${render(before, params)} returning` : 'select';
  params.push(...listed.params);
  const statement = compile(db, `${start} ${listed.text} ${after ? render(after, params) : ''}`);
  // The driver takes twice as long to make objects as it takes to make lists and fill in copies of one object here.
  return (statement.raw().all(params) as unknown[][]).map((values) => {
    const row = { ...listed.blank };
    let index = 0;
    for (const { key, decoder } of listed.parts) {
      const value = values[index++];
      if (value !== null) row[key] = decoder ? decoder.mapFromDriverValue(value) : value;
    }
    return row as Row<F>;
  });
}

/** `rest` is all that follows the list of fields: `from …`. */
export const selectAll = <F extends Fields>(db: Db, fields: F, rest: SQL): Row<F>[] => query(db, null, fields, rest);

/** For a query that gives at most one row. */
export const selectOne = <F extends Fields>(db: Db, fields: F, rest: SQL): Row<F> | undefined =>
  selectAll(db, fields, rest)[0];

/** For aggregates with no `group by`, which always give one row. */
export const selectTotals = <F extends Fields>(db: Db, fields: F, rest: SQL) => selectOne(db, fields, rest) as Row<F>;

/** The values of one column. */
export const selectValues = <Field extends Fields[string]>(db: Db, value: Field, rest: SQL): Value<Field>[] =>
  selectAll(db, { value }, rest).map((row) => row.value);

export const countRows = (db: Db, rest: SQL): number => selectValues(db, sql<number>`count(*)`, rest)[0] ?? 0;

export const hasRows = (db: Db, rest: SQL): boolean => selectValues(db, sql`exists (select 1 ${rest})`, sql``)[0] === 1;

/** Runs an insert, update or delete, and gives the fields of the rows that it changed. */
export const returning = <F extends Fields>(db: Db, change: SQL, fields: F): Row<F>[] =>
  query(db, change, fields, null);

/** For `in`, with any number of values: SQLite limits the parameters of a statement. */
export const jsonList = (values: (string | number)[]): SQL =>
  sql`(select value from json_each(${JSON.stringify(values)}))`;
