import { basename } from 'node:path';
import type { Metrics, Scorer } from '../lib/features/evals/phrases';
import { armName } from '../lib/features/words';
import { narrow } from '../lib/filter/edit';
import { decode } from '../lib/ingest/decode';
import { findInputs } from '../lib/ingest/find';
import { Importer, startImportSession } from '../lib/ingest/importer';
import { type ImportFlags, toImportOptions } from '../lib/ingest/options';
import { withSpool } from '../lib/ingest/scratch';
import { type Found, findAnswersInRows, findStoredAnswers, type Search } from '../lib/runner/answers';
import { loadDataset, toReadError } from '../lib/runner/files';
import { GradeBook } from '../lib/runner/grade-book';
import { readOutputs } from '../lib/runner/outputs';
import { type Scoring, scoreAnswers } from '../lib/runner/score';
import { distinct } from '../lib/util/collections';
import { UserError } from '../lib/util/errors';
import { formatCount, formatPercent, formatScore, plural } from '../lib/util/numbers';
import { getFileStem } from '../lib/util/paths';
import { type CommonFlags, withStore } from './context';
import { terminalProgress } from './import';
import { log, respond, table } from './output';

type Flags = CommonFlags & ImportFlags & { dataset: string; scorer: Scorer; alarm?: string[] };

const NAMES_SHOWN = 5;

function formatNames(names: string[]): string {
  const all = distinct(names);
  return all.slice(0, NAMES_SHOWN).join(', ') + (all.length > NAMES_SHOWN ? ', …' : '');
}

export async function run(outputs: string | undefined, flags: Flags): Promise<void> {
  const cases = await loadDataset(flags.dataset);
  if (!cases.some(({ expectations }) => expectations))
    throw new UserError(`${flags.dataset}: no case lists "expected_issues" or "unexpected_phrases".`);
  if (outputs === undefined && (flags.model || flags.variant || flags.batch || flags.tag))
    throw new UserError(
      '--model, --variant, --batch and --tag label a file of outputs. Choose stored runs with --filter.',
    );

  const report = await withStore(flags, async (store) => {
    const { labels } = toImportOptions(flags);
    const search = { store, cases, flags: labels, suite: labels.suite ?? getFileStem(flags.dataset) };
    const { answers, unmatched } = await (outputs === undefined
      ? findStoredAnswers(search, flags.filter ?? '')
      : loadAnswers(outputs, search, flags));
    if (answers.length === 0) {
      const seen = unmatched.length
        ? ` It has ${formatNames(cases.map(({ id }) => id))}; they name ${formatNames(unmatched)}.`
        : '';
      const what = outputs === undefined ? 'No stored run or output' : `${outputs}: no output`;
      throw new UserError(`${what} belongs to a case of ${flags.dataset}.${seen}`);
    }
    const answered = new Set(answers.map((one) => one.case));
    const missing = cases.filter((one) => !answered.has(one)).map(({ id }) => id);
    if (missing.length)
      log(`warning: no output for ${plural(missing.length, 'case')}, not counted: ${formatNames(missing)}`);
    const unlisted = [...answered].filter(({ expectations }) => !expectations).map(({ id }) => id);
    if (unlisted.length)
      log(
        `warning: no "expected_issues" in ${plural(unlisted.length, 'case')}, scored as clean: ${formatNames(unlisted)}`,
      );
    if (unmatched.length && (outputs !== undefined || flags.filter))
      log(`warning: no case for ${plural(unmatched.length, 'output')}, not scored: ${formatNames(unmatched)}`);
    const book = new GradeBook(store, `spoor score --dataset ${basename(flags.dataset)} --scorer ${flags.scorer}`);
    return { ...(await scoreAnswers(book, answers, flags.scorer, flags.alarm)), missing };
  });
  respond(report, flags.json, describe);
}

/** A table of outputs is read; anything else is imported, and its runs are scored. */
function loadAnswers(path: string, search: Search, flags: Flags): Promise<Found> {
  const options = toImportOptions(flags);
  return withSpool(async (spool) => {
    const inputs = await findInputs([path], spool);
    const [input] = inputs;
    if (input && !input.isFound) {
      const file = { path: input.path, options, open: () => decode(input.open()) };
      const warn = (line: number | null, message: string) => log(`warning: ${path}:${line ?? 1}: ${message}`);
      const rows = await readOutputs(file, { warn }).catch((error: unknown) => {
        throw toReadError(path, 'the outputs', error);
      });
      if (rows && flags.filter) throw new UserError('--filter chooses stored runs; leave it out to score a file.');
      if (rows) return findAnswersInRows(search, input, rows);
    }
    const importer = new Importer(search.store, options, await startImportSession(search.store), terminalProgress);
    const reports = await importer.importAll(inputs);
    if (reports.some(({ error }) => error)) process.exitCode = 2;
    const ids = reports.flatMap(({ sourceId }) => sourceId ?? []);
    if (ids.length === 0)
      throw new UserError(`${path}: found neither runs nor rows of "id" and "output" (for other names, use --map).`);
    return findStoredAnswers(search, narrow(flags.filter ?? '', `source:${ids.join(',')}`));
  });
}

function describeMetrics({ passed, total, accuracy, precision, recall, f1, meanScore }: Metrics): string {
  const scores = Object.entries({ precision, recall, F1: f1, 'mean score': meanScore }).flatMap(([name, score]) =>
    score === null ? [] : `${name} ${formatScore(score)}`,
  );
  const share = accuracy === null ? '' : ` (${formatPercent(accuracy)})`;
  return [`${formatCount(passed)} of ${formatCount(total)} passed${share}`, scores.join(', ')]
    .filter(Boolean)
    .join('; ');
}

function describe({ scorer, metrics, cases, arms }: Scoring): string {
  const several = arms.length > 1;
  const rows = cases.map((one) => [
    one.id,
    ...(several ? [armName(one)] : []),
    one.score === null ? 'errored' : one.passed ? 'passed' : 'failed',
    formatScore(one.score),
    one.problems.join('; '),
  ]);
  return [
    table([['CASE', ...(several ? ['ARM'] : []), 'VERDICT', 'SCORE', 'PROBLEMS'], ...rows], [several ? 3 : 2]),
    '',
    ...(several ? arms.map((arm) => `${armName(arm)} in ${arm.batch}: ${describeMetrics(arm.metrics)}`) : []),
    `Scorer ${scorer}: ${describeMetrics(metrics)}.`,
  ].join('\n');
}
