// A mark of calls, tokens or money counts no runs. Its list must be the runs that add to it, read here from the store.
import Database from 'better-sqlite3';
import { shortModel } from '../../../lib/model/names';
import { keyResult } from './lists';

const QUARTER_MS = 900_000;

export function readLedger(file) {
  const db = new Database(file, { readonly: true });
  const ofRuns = (table) =>
    db.prepare(`select ${table}.*, uid as id from ${table} join runs on runs.id = run_id`).all();
  const alone = db.prepare('select * from results where run_id is null').all();
  const ledger = {
    spend: [
      ...ofRuns('run_usage').map((row) => ({ ...row, at: row.quarter < 0 ? NaN : row.quarter * QUARTER_MS })),
      ...alone.map((row) => ({ ...row, id: keyResult(row), project: row.suite, at: row.started_at ?? NaN })),
    ],
    tools: ofRuns('run_tools'),
    times: db
      .prepare('select call_times.*, uid as id, suite, project from call_times join runs on runs.id = run_id')
      .all()
      .flatMap((row) => row.times.split(',').map((ms) => ({ ...row, ms: Number(ms) }))),
  };
  db.close();
  return ledger;
}

const getPrompt = (row) => row.input + row.cache_read + row.cache_write;
const getCached = (row) => (row.cache_read === null ? 0 : getPrompt(row));
const SPEND = {
  Cost: (row) => row.cost / 1e9,
  Input: (row) => row.input,
  Output: (row) => row.output,
  'Cache read': (row) => row.cache_read,
  'Cache write': (row) => row.cache_write,
  'Cache hits': getCached,
  'Cache hit rate': getCached,
};

const isNamed = (value, name) =>
  value ? [value, shortModel(value), value.replace(/^claude-/, '')].includes(name) : name.startsWith('No ');

/** The rows that a link stands for and what each adds, with the figure that they should come to if it is their sum. */
export function findAmount(
  { href, text, label, chart, figure, table = '', column, rowName },
  { links, split },
  ledger,
) {
  const address = decodeURIComponent(href);
  const [from = 0, to = Infinity] = /(\d+)ms-(\d+)?/.exec(address)?.slice(1).filter(Boolean).map(Number) ?? [];
  const timed = (isOwn) => ({
    rows: ledger.times.filter((row) => isOwn(row) && row.ms >= from && row.ms < to),
    add: () => 1,
  });
  const readLabel = (one) => /· (.*): (.*)$/.exec(one)?.slice(1) ?? [];
  const [series, shown] = readLabel(label);
  const spend = (name, rows, sum) => ({ rows, add: SPEND[name], sum: name.includes('hit') ? undefined : sum });

  if (chart?.endsWith('over time')) {
    const [start, end] = address.match(/\d{4}-\d\d-\d\dT[\d:]+Z/g).map(Date.parse);
    const rows = ledger.spend.filter(({ at }) => at >= start && at < end);
    if (chart === 'Tokens over time') return spend(series, rows, shown);
    const named = links.filter((link) => link.chart?.match(/^C.* over time/)).map((link) => readLabel(link.label)[0]);
    const isOwn = (value) =>
      /^\d+ more$/.test(series) ? !named.some((name) => isNamed(value, name)) : isNamed(value, series);
    return spend(
      chart.replace(' over time', ''),
      rows.filter((row) => isOwn(row[split])),
      shown,
    );
  }
  if (chart && series === 'calls') return { ...timed(({ tool }) => tool === ''), sum: shown };
  if (table.startsWith('Model call latency'))
    return {
      ...timed((row) => row.tool === '' && isNamed(row[split], rowName)),
      sum: column === 'Calls' ? text : undefined,
    };
  if (table.startsWith('Tokens and cost by') && SPEND[column])
    return spend(
      column,
      ledger.spend.filter((row) => isNamed(row[split], rowName)),
      text,
    );
  if (SPEND[figure]) return spend(figure, ledger.spend, text.slice(figure.length));
  if (figure === 'Denied calls') return { rows: ledger.tools, add: (row) => row.denied, sum: text };

  const rows = ledger.tools.filter(({ tool }) => tool === rowName || (tool === '' && rowName.startsWith('(')));
  if (table === 'Most denied tools')
    return { rows, add: (row) => row.denied, sum: text === rowName ? undefined : text };
  if (table !== 'Tools' || !href.startsWith('/runs')) return null;
  if (column === 'Errors') return { rows, add: (row) => row.errored, sum: text };
  if (['Time', 'p50', 'p95', 'Longest'].includes(column)) return timed(({ tool }) => tool === rowName);
  return {
    rows,
    add: (row) => row.ran + row.errored + row.denied + row.unanswered,
    sum: column === 'Calls' ? text : undefined,
  };
}
