// What a selection can be grouped by.
import { type SQL, sql } from 'drizzle-orm';
import type { AttributeValue } from '../../model/explore';
import { MUTANT_TAG } from '../../model/labels';
import { distinct, isPresent } from '../../util/collections';
import type { Db } from '../db';
import { countChosen, mergeRows, nameRuns, selectGroups } from '../groups';
import { foldRanges } from '../ranges';
import { runTools } from '../schema';
import { like, selectValues } from '../select';
import type { Selection } from '../selection';
import { buildExpression, type Grouping, isStamped, joinValues } from './attributes';

const TABLES = ['runs', 'results'] as const;
/** They often have one value, which takes a whole scan to learn. */
const OFTEN_ALIKE = ['model', 'batch', 'suite', 'variant', 'project', 'mode', 'ending', 'trial', 'tag'];
const COUNT = sql<number>`count(*)`;

/** Enough values to tell whether an attribute splits the selection: two from each table, or the ends of a span of time. */
export function sampleValues(db: Db, chosen: Selection, grouping: Grouping): AttributeValue[] {
  return TABLES.flatMap((table) => {
    const rows = { table, where: chosen[table] };
    const { value: own } = buildExpression(table, grouping);
    if (grouping.name === 'quarter') {
      const [min, max] = [{ first: sql<number | null>`min(${own})` }, { last: sql<number | null>`max(${own})` }];
      const ends = selectGroups(db, { ...rows, by: {}, min, max }).flatMap(({ first, last }) => [first, last]);
      return ends.filter(isPresent);
    }
    const { values, from } = joinValues(table, [grouping]);
    const sum = (some: SQL) =>
      selectValues(db, sql<AttributeValue>`distinct ${values} ->> 0`, sql`${from(some)} limit 2`);
    if (!OFTEN_ALIKE.includes(grouping.name) || !isStamped(table, grouping))
      return sum(sql`${sql.raw(table)} where ${rows.where}`);
    return foldRanges(db, rows, {
      name: `sample ${grouping.name}`,
      sum,
      merge: (parts) => distinct(parts.flat()).slice(0, 2),
    });
  });
}

export const listMetadataKeys = (db: Db, chosen: Selection): string[] =>
  foldRanges(
    db,
    { table: 'results', where: sql`metadata is not null and ${chosen.results}` },
    {
      name: 'metadata keys',
      sum: (some) =>
        selectValues(
          db,
          sql<string>`distinct key`,
          sql`from (select distinct metadata from ${some}), json_each(metadata)`,
        ),
      merge: (parts) => distinct(parts.flat()),
    },
  );

/** Those that the most runs called come first. */
export function listCalledTools(db: Db, chosen: Selection): string[] {
  const from = (rows: SQL) => sql`${nameRuns(rows)} cross join run_tools on run_id = runs.id`;
  const by = { name: like(runTools.tool, sql`lower(tool)`), tool: runTools.tool };
  const spellings = selectGroups(db, { table: 'runs', where: chosen.runs, by, sum: { runs: COUNT }, from });
  const tools = mergeRows(spellings, ['name'], (into, { runs }) => {
    into.runs += runs;
  });
  return tools.sort((a, b) => b.runs - a.runs || (a.tool < b.tool ? -1 : 1)).map(({ tool }) => tool);
}

export const countMutantResults = (db: Db, chosen: Selection): number =>
  countChosen(db, {
    table: 'results',
    where: sql`${chosen.results} and instr(results.tags, ${JSON.stringify(MUTANT_TAG)})`,
  });
