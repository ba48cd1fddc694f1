// How a term's names are compared with a column.
import { type SQL, sql } from 'drizzle-orm';
import { foldToolNames } from '../filter/values';

export interface Names {
  values: string[];
  isExact?: boolean;
}

export const any = (conditions: SQL[]): SQL => (conditions.length ? sql`(${sql.join(conditions, sql` or `)})` : sql`0`);

export function matches(column: SQL, { values, isExact }: Names): SQL {
  return any(
    values.map((value) =>
      value.includes('*') && !isExact
        ? sql`${column} glob ${value.replace(/[[?]/g, '[$&]')}`
        : sql`${column} = ${value}`,
    ),
  );
}

/** Tool names match in any letter case, unless the term is exact. */
export const matchesTool = (column: SQL, names: Names): SQL =>
  names.isExact ? matches(column, names) : matches(sql`lower(${column})`, { values: foldToolNames(names.values) });
