// A filter's words and phrases, looked up in the full-text indexes.
import { type SQL, sql } from 'drizzle-orm';
import { parsePhrase } from '../filter/search';
import { type Db, memoizeRead } from './db';
import { countRows, selectOne, selectValues } from './select';

/** Only letters and digits reach FTS5, inside quotes, so no text is ever taken for its syntax. */
export function toFtsQuery(text: string): string {
  const { words, isPrefix } = parsePhrase(text);
  return `"${words.join(' ')}"${isPrefix && words.length ? '*' : ''}`;
}

const UNREADY = sql`(select id from sources where state in ('pending', 'stale'))`;

/** A block's row is large, so with more of them matched it is quicker to walk the index of their places. */
const MAX_SHARE_TO_LOOK_UP = 1 / 10;

function findMatches(db: Db, text: string) {
  const matching = sql`body_index match ${toFtsQuery(text)}`;
  const [blocks = 0] = selectValues(db, sql<number>`coalesce(max(id), 0)`, sql`from body_blocks`);
  const isCommon = countRows(db, sql`from body_index where ${matching}`) > blocks * MAX_SHARE_TO_LOOK_UP;
  const [from, isMatched] = isCommon
    ? [
        sql`body_blocks blocks indexed by body_blocks_place`,
        sql`+blocks.id in (select rowid from body_index where ${matching})`,
      ]
    : [sql`body_index cross join body_blocks blocks on blocks.id = body_index.rowid`, matching];
  const runIds = sql<string>`(
    select json_group_array(id) from (select distinct runs.id from (
      select run_uid from ${from}
      cross join parts on parts.source_id = blocks.source_id and parts.ordinal = blocks.part
      where ${isMatched} and blocks.source_id not in ${UNREADY}
      union all select run_uid from notes where instr(lower(text), ${text.toLowerCase()}))
    cross join runs on runs.uid = run_uid order by 1))`;
  const resultIds = sql<string>`(
    select json_group_array(result_id) from grade_index cross join grades on grades.id = grade_index.rowid
    where grade_index match ${toFtsQuery(text)} and result_id is not null and grades.source_id not in ${UNREADY})`;
  return selectOne(db, { runIds, resultIds }, sql``);
}

/** The ids are cached, since a page searches for one text several times and a common word matches every run. */
export function textCondition(db: Db, table: 'runs' | 'results', text: string): SQL {
  const found = memoizeRead(db, `text ${text}`, () => findMatches(db, text));
  const [runs, results] = [found?.runIds, found?.resultIds].map((ids) => sql`select value from json_each(${ids})`);
  return table === 'results'
    ? sql`(results.id in (${results}) or results.run_id in (${runs}))`
    : sql`runs.id in (${runs} union all select run_id from results where run_id is not null and id in (${results}))`;
}
