import { basename } from 'node:path';
import { formatCount, formatPercent, formatScore, plural } from '../lib/display/numbers';
import { armName } from '../lib/display/words';
import type { Metrics, Scorer } from '../lib/evals/phrases';
import { narrow } from '../lib/filter/edit';
import { decode } from '../lib/ingest/decode';
import { findInputs } from '../lib/ingest/find';
import { Importer, newOccasion } from '../lib/ingest/importer';
import { type ImportFlags, importOptions } from '../lib/ingest/options';
import { withSpool } from '../lib/ingest/scratch';
import { distinct } from '../lib/model/collections';
import { UserError } from '../lib/model/errors';
import { stemOf } from '../lib/model/paths';
import { answersInRows, type Found, type Search, storedAnswers } from '../lib/runner/answers';
import { loadDataset, unreadable } from '../lib/runner/files';
import { GradeBook } from '../lib/runner/grade-book';
import { readOutputs } from '../lib/runner/outputs';
import { type Scoring, scoreAnswers } from '../lib/runner/score';
import { type CommonFlags, withStore } from './context';
import { terminalProgress } from './import';
import { answer, table, tell } from './output';

type Flags = CommonFlags & ImportFlags & { dataset: string; scorer: Scorer; alarm?: string[] };

const NAMES_SHOWN = 5;

function some(names: string[]): string {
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
    const { labels } = importOptions(flags);
    const search = { store, cases, flags: labels, suite: labels.suite ?? stemOf(flags.dataset) };
    const { answers, unmatched } = await (outputs === undefined
      ? storedAnswers(search, flags.filter ?? '')
      : answersAt(outputs, search, flags));
    if (answers.length === 0) {
      const seen = unmatched.length ? ` It has ${some(cases.map(({ id }) => id))}; they name ${some(unmatched)}.` : '';
      const what = outputs === undefined ? 'No stored run or output' : `${outputs}: no output`;
      throw new UserError(`${what} belongs to a case of ${flags.dataset}.${seen}`);
    }
    const answered = new Set(answers.map((one) => one.case));
    const missing = cases.filter((one) => !answered.has(one)).map(({ id }) => id);
    if (missing.length) tell(`warning: no output for ${plural(missing.length, 'case')}, not counted: ${some(missing)}`);
    const unlisted = [...answered].filter(({ expectations }) => !expectations).map(({ id }) => id);
    if (unlisted.length)
      tell(`warning: no "expected_issues" in ${plural(unlisted.length, 'case')}, scored as clean: ${some(unlisted)}`);
    if (unmatched.length && (outputs !== undefined || flags.filter))
      tell(`warning: no case for ${plural(unmatched.length, 'output')}, not scored: ${some(unmatched)}`);
    const book = new GradeBook(store, `spoor score --dataset ${basename(flags.dataset)} --scorer ${flags.scorer}`);
    return { ...(await scoreAnswers(book, answers, flags.scorer, flags.alarm)), missing };
  });
  answer(report, flags.json, describe);
}

/** A table of outputs is read; anything else is imported, and its runs are scored. */
function answersAt(path: string, search: Search, flags: Flags): Promise<Found> {
  const options = importOptions(flags);
  return withSpool(async (spool) => {
    const inputs = await findInputs([path], spool);
    const [input] = inputs;
    if (input && !input.isFound) {
      const file = { path: input.path, options, open: () => decode(input.open()) };
      const warn = (line: number | null, message: string) => tell(`warning: ${path}:${line ?? 1}: ${message}`);
      const rows = await readOutputs(file, { warn }).catch((error: unknown) => {
        throw unreadable(path, 'the outputs', error);
      });
      if (rows && flags.filter) throw new UserError('--filter chooses stored runs; leave it out to score a file.');
      if (rows) return answersInRows(search, input, rows);
    }
    const importer = new Importer(search.store, options, await newOccasion(search.store), terminalProgress);
    const reports = await importer.importAll(inputs);
    if (reports.some(({ error }) => error)) process.exitCode = 2;
    const ids = reports.flatMap(({ sourceId }) => sourceId ?? []);
    if (ids.length === 0)
      throw new UserError(`${path}: found neither runs nor rows of "id" and "output" (for other names, use --map).`);
    return storedAnswers(search, narrow(flags.filter ?? '', `source:${ids.join(',')}`));
  });
}

function describeMetrics({ passed, total, accuracy, precision, recall, f1, meanScore }: Metrics): string {
  const scores = `precision ${formatScore(precision)}, recall ${formatScore(recall)}, F1 ${formatScore(f1)}`;
  return `${formatCount(passed)} of ${formatCount(total)} passed (${formatPercent(accuracy)}); ${scores}, mean score ${formatScore(meanScore)}`;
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
