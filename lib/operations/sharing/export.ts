// An export is planned as pages, and then written a page at a time, so that its size does not matter.
import { z } from 'zod';
import { toAtif } from '../../features/sharing/atif';
import { resultCells, runCells } from '../../features/sharing/csv';
import { maskDeep } from '../../features/sharing/mask';
import { EXPORT_FORMATS } from '../../features/sharing/types';
import { TABLE_NAMES } from '../../features/tables/columns';
import { exportRecord } from '../../formats/spoor/records';
import type { Db } from '../../store/db';
import { listExportIds } from '../../store/read/export';
import { listSavedViews } from '../../store/saved-views';
import { buildSelection } from '../../store/selection';
import { paginate } from '../../util/collections';
import { UserError } from '../../util/errors';
import { toCsv } from '../../util/table-text';
import { toJsonLine } from '../../util/text';
import { scope } from '../inputs';
import { copyResults, copyRun, loadResultLines, loadRunLines, loadWholeRun } from './copies';

export const exportInput = scope.extend({
  format: z.enum(EXPORT_FORMATS).optional().meta({ description: "(default: by the file's ending, else jsonl)" }),
  table: z.enum(TABLE_NAMES).optional().meta({ value: 'name', description: 'for Parquet, only this table' }),
  mask: z.boolean().optional().meta({ description: 'mask secrets' }),
});

const ids = z.array(z.string());
export const pageInput = exportInput.pick({ format: true, mask: true }).extend({ runs: ids, results: ids });

const MAX_PAGE_LINES = 200;
/** A result's artifacts may run to megabytes. */
const MAX_PAGE_RESULTS = 20;

export function planPages(db: Db, { format = 'jsonl', mask, table, ...query }: z.infer<typeof exportInput>) {
  if (table) throw new UserError('A table can be chosen only for the format parquet.');
  const chosen = listExportIds(db, buildSelection(db, query), { linked: format === 'jsonl' });
  const results = format === 'atif' ? [] : chosen.results;
  const [runsAPage, resultsAPage] = format === 'csv' ? [MAX_PAGE_LINES, MAX_PAGE_LINES] : [1, MAX_PAGE_RESULTS];
  const pages = [
    ...paginate(chosen.runs, runsAPage).map((runs) => ({ format, mask, runs, results: [] })),
    ...paginate(results, resultsAPage).map((results) => ({ format, mask, runs: [], results })),
  ];
  // An export of a few runs is often for an outsider, who has no business with the views.
  const views = format === 'jsonl' && !query.filter?.trim() ? listSavedViews(db) : [];
  return {
    format,
    savedViews: mask ? maskDeep(views) : views,
    runs: chosen.runs.length,
    results: results.length,
    pages,
  };
}

/** In JSONL each text is one record, and in ATIF one run's document. */
export function writePage(db: Db, { format, mask, runs, results }: z.infer<typeof pageInput>): string[] {
  const show = <T>(value: T): T => (mask ? maskDeep(value) : value);
  if (format === 'atif')
    return runs.flatMap((id) => loadWholeRun(db, id) ?? []).map((run) => toJsonLine(toAtif(show(run))));
  if (format === 'csv') {
    const ofRuns = loadRunLines(db, runs).map(show).map(runCells);
    return [toCsv([...ofRuns, ...loadResultLines(db, results).map(show).map(resultCells)])];
  }
  const ofRuns = runs.flatMap((runId) =>
    show(copyRun(db, runId)).flatMap(({ steps, ...part }) => [
      { type: 'part', ...part },
      ...steps.map((step) => ({ type: 'step', runId, ...step })),
    ]),
  );
  const ofResults = copyResults(db, results).map((grades) => ({ type: 'result', grades: show(grades) }));
  // The reader's schema fixes the order of fields, and keeps out all that is not part of the format.
  return [...ofRuns, ...ofResults].map((record) => toJsonLine(exportRecord.parse(record)));
}
