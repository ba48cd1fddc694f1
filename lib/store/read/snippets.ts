import { sql } from 'drizzle-orm';
import { listGradeTexts } from '../../derive/packing/grade-texts';
import { createMatcher, isBetter, type Match } from '../../filter/best-match';
import type { Filter } from '../../filter/parse';
import { parsePhrase, type Snippet, searchableText } from '../../filter/search';
import { listLeaves } from '../../filter/tree';
import { distinct, getOrAdd } from '../../util/collections';
import { loadAttempt } from '../attempts';
import type { Db } from '../db';
import { loadGradeEvidence } from '../evidence';
import { bodyBlocks, parts, type RunRow } from '../schema';
import { like, selectAll } from '../select';
import { toFtsQuery } from '../text-terms';
import { loadBlockBodies } from './bodies';

/** Of a run's blocks of text, only the likeliest are read. */
const MAX_BLOCKS = 3;
const NEAR_WORDS = 15;

type Place = Pick<Snippet, 'step' | 'place'>;

/** For each run, where it best matches the filter's search terms. The index holds no text, so snippets are cut here. */
export function findSnippets(db: Db, rows: RunRow[], terms: Filter): Map<string, Snippet> {
  const snippets = new Map<string, Snippet>();
  const texts = distinct(
    listLeaves(terms).flatMap((term) => (term.kind === 'text' && !term.negated ? [term.text] : [])),
  );
  if (texts.length === 0 || rows.length === 0) return snippets;
  const match = createMatcher(texts.map(parsePhrase));
  const blocks = rankBlocks(db, rows, texts);
  for (const { uid, resultId } of rows) {
    let best: Match | null = null;
    const likeliest = (blocks.get(uid) ?? []).slice(0, MAX_BLOCKS);
    for (const candidates of [...likeliest.map((block) => readBlock(db, block)), readGrades(db, resultId)]) {
      for (const [text, place] of candidates) {
        const found = match(text);
        if (!found || !isBetter(found, best)) continue;
        best = found;
        snippets.set(uid, { ...found.snippet, ...place });
        if (found.isExact) break;
      }
      if (best?.hasEveryTerm) break;
    }
  }
  return snippets;
}

/** Each run's blocks that hold a term: first those with the terms in order, or close together, then by their number. */
function rankBlocks(db: Db, rows: RunRow[], texts: string[]): Map<string, number[]> {
  const each = texts.map(toFtsQuery);
  const together = each.length > 1 ? [each.join(' + '), `NEAR(${each.join(' ')}, ${NEAR_WORDS + each.length})`] : [];
  const counts = new Map<string, Map<number, number>>();
  let lacking = rows.map(({ uid }) => uid);
  for (const query of [...together, ...each]) {
    for (const { uid, block } of lacking.length ? findBlocks(db, lacking, query) : []) {
      const own = getOrAdd(counts, uid, () => new Map());
      own.set(block, (own.get(block) ?? 0) + 1);
    }
    if (together.includes(query)) lacking = lacking.filter((uid) => !counts.has(uid));
  }
  const rank = (own: Map<number, number>) => [...own].sort((a, b) => b[1] - a[1] || a[0] - b[0]).map(([id]) => id);
  return new Map([...counts].map(([uid, own]) => [uid, rank(own)]));
}

const findBlocks = (db: Db, runUids: string[], query: string) =>
  selectAll(
    db,
    { uid: parts.runUid, block: like(bodyBlocks.id, sql`blocks.id`) },
    sql`from parts
    cross join sources on sources.id = parts.source_id and +state = 'ready'
    cross join body_blocks blocks on blocks.source_id = parts.source_id and blocks.part = parts.ordinal
    where run_uid in (select value from json_each(${JSON.stringify(runUids)}))
      and +blocks.id in (select rowid from body_index where body_index match ${query})`,
  );

function* readBlock(db: Db, block: number): Generator<[string, Place]> {
  for (const [step, body] of loadBlockBodies(db, block)) yield [searchableText(body), { step }];
}

function* readGrades(db: Db, resultId: number | null): Generator<[string, Place]> {
  for (const grade of resultId === null ? [] : (loadAttempt(db, resultId)?.grades ?? []))
    for (const { place, text } of listGradeTexts({ ...grade, case: grade.stated.case }, loadGradeEvidence(db, grade)))
      yield [text, { step: null, place }];
}
