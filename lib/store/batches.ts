import { type SQL, sql } from 'drizzle-orm';
import { compareNatural, extent, groupBy } from '../util/collections';
import { type Db, memoizeRead } from './db';
import { selectGroups } from './groups';
import { type Rows, toKey } from './ranges';
import { results } from './schema';
import { unqualified } from './select';

const querySpans = (db: Db, rows: Rows) =>
  selectGroups(db, {
    ...rows,
    by: unqualified({ batch: results.batch }),
    min: {
      started: sql<number | null>`min(started_at)`,
      imported: sql<number>`min(imported_at)`,
      first: sql<number>`min(id)`,
    },
    max: { latest: sql<number | null>`max(started_at)` },
  });

/**
 * Batches are ordered by when they began; with no times, by when they were imported. A retry that reuses finished
 * attempts begins with the batch that it retries, and goes on for longer.
 */
function queryStarts(db: Db, ofRuns: SQL, ofResults: SQL) {
  const spans = [
    ...querySpans(db, { table: 'runs', where: sql`${ofRuns} and batch is not null` }),
    ...querySpans(db, { table: 'results', where: ofResults }),
  ];
  return [...groupBy(spans, ({ batch }) => batch)]
    .map(([batch, own]) => {
      const getEnds = (figure: 'started' | 'imported' | 'first' | 'latest') => extent(own.map((one) => one[figure]));
      const began = getEnds('started')[0] ?? getEnds('imported')[0] ?? 0;
      return { batch, began, latest: getEnds('latest')[1] ?? -Number.MAX_VALUE, first: getEnds('first')[0] ?? 0 };
    })
    .sort((a, b) => b.began - a.began || b.latest - a.latest || b.first - a.first)
    .map(({ batch, began }) => ({ batch, began }));
}

function listStarts(db: Db, ofRuns: SQL, ofResults: SQL): { batch: string; began: number }[] {
  const rows = memoizeRead(db, toKey(sql`starts ${ofRuns}; ${ofResults}`), () => queryStarts(db, ofRuns, ofResults));
  // Batches of one import are in the order of their rows, unless their names are numbered.
  return [...groupBy(rows, ({ began }) => began).values()].flatMap((tied) => {
    const isNumbered = new Set(tied.map(({ batch }) => batch.replace(/\d+/g, '0'))).size === 1;
    return isNumbered ? tied.sort((a, b) => compareNatural(b.batch, a.batch)) : tied;
  });
}

export const listNewestBatches = (db: Db, ofRuns: SQL, ofResults: SQL): string[] =>
  listStarts(db, ofRuns, ofResults).map(({ batch }) => batch);

export const listAllStarts = (db: Db) => listStarts(db, sql`1`, sql`1`);

/** Suites may share a batch's name, so each has its own order. */
export const listSuiteStarts = (db: Db, suite: string) => listStarts(db, sql`suite = ${suite}`, sql`suite = ${suite}`);

export const listSuiteBatches = (db: Db, suite: string): string[] =>
  listSuiteStarts(db, suite).map(({ batch }) => batch);
