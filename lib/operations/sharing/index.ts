import { renderReport } from '../../features/sharing/report/report';
import { scope } from '../inputs';
import { operation, SCAN } from '../operation';
import { exportInput, pageInput, planPages, writePage } from './export';
import { gatherReport, outlineReport, reportInput } from './report';

export const makeReport = operation({
  summary: 'one offline HTML page to hand round',
  route: 'POST /api/ui/report',
  input: reportInput,
  lane: 'slow',
  // It says when it was made.
  cache: 'none',
  run: (db, input) => renderReport(gatherReport(db, input), input),
});

export const getReportOutline = operation({
  summary: 'the sections, groups of failures and notes that a report can hold',
  route: 'GET /api/ui/report',
  input: scope,
  ...SCAN,
  run: outlineReport,
});

export const planExport = operation({
  summary: 'runs and results as JSONL, CSV, ATIF or Parquet',
  input: exportInput,
  lane: 'slow',
  cache: 'none',
  run: planPages,
});

export const writeExportPage = operation({
  summary: "the text of one page of an export's plan",
  input: pageInput,
  lane: 'slow',
  cache: 'none',
  run: writePage,
});
