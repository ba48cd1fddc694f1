import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { loadConfig } from '../lib/config/config';
import { contractChecks, gateChecks, gateReport } from '../lib/contracts/gate/gate';
import { asJunit, asMarkdown, asSummary } from '../lib/contracts/gate/render';
import type { Gate, GateLimits } from '../lib/contracts/schema';
import { inScope } from '../lib/contracts/scope';
import { narrow, term } from '../lib/filter/edit';
import { tokenize } from '../lib/filter/tokens';
import { importPaths } from '../lib/ingest/importer';
import { type ImportFlags, importOptions } from '../lib/ingest/options';
import type { Attempt } from '../lib/model/bench';
import { isUserError, UserError } from '../lib/model/errors';
import type { Candidate, Check, GateReport } from '../lib/model/gate';
import { LABEL_NAMES } from '../lib/model/labels';
import type { FileReport } from '../lib/model/source';
import { isGraded } from '../lib/stats/case-table';
import type { Store } from '../lib/store';
import { type SnapshotFlags, snapshotChecks, writeReport } from './check-snapshots';
import { type CommonFlags, withStore } from './context';
import { tellOfFile, terminalProgress } from './import';
import { answer, tell } from './output';
import { throwAwayDatabase } from './throw-away';

interface Flags extends CommonFlags, ImportFlags, SnapshotFlags, GateLimits {
  baseline?: string;
  strict?: boolean;
  junit?: string;
  markdown?: string;
}

const NOTHING: Candidate = { runs: [], attempts: [], expenses: [], contracts: [], violations: [] };

const termsOf = (filter: string | undefined = '', fields: string[]): string =>
  tokenize(filter)
    .filter(({ field }) => fields.includes(field ?? ''))
    .map(({ start, end }) => filter.slice(start, end))
    .join(' ');

/** The terms that choose cases, which the baseline must share if its other cases are not to count as missing. */
const caseTerms = ({ filter }: Flags): string => termsOf(filter, ['suite', 'project', 'case', 'meta']);

async function importFiles(store: Store, paths: string[], flags: ImportFlags): Promise<FileReport[]> {
  // A job's log has no use for a line a file; it has for what went wrong with one.
  const onFile = (file: FileReport) => (file.error || file.warnings.length ? tellOfFile(file) : undefined);
  return (await importPaths(store, paths, importOptions(flags), { ...terminalProgress, onFile })).files;
}

function graded(attempts: Attempt[], baseline: string): Attempt[] {
  if (attempts.some(({ verdict }) => isGraded(verdict))) return attempts;
  throw new UserError(`The baseline has no result with a verdict: ${baseline}`);
}

/** In a database of its own, since it may hold the same runs, batches or even bytes as the candidate. */
function baselineFromFile(path: string, flags: Flags): Promise<Attempt[]> {
  const { suite, map, threshold, cases } = flags;
  return withStore({ config: flags.config, db: throwAwayDatabase() }, async (store) => {
    const unread = (await importFiles(store, [path], { suite, map, threshold, cases })).find(({ error }) => error);
    if (unread) throw new UserError(`The baseline could not be read: ${unread.path}`);
    return graded(
      await store.gateBaseline({
        filter: narrow('', termsOf(flags.filter, ['case', 'meta']), await suiteTerms(store, flags)),
      }),
      path,
    );
  });
}

/** A file with one suite may only be named after itself, so the filter's suites narrow only one that has several. */
async function suiteTerms(store: Store, flags: Flags): Promise<string> {
  const suites = new Set((await store.gateBaseline({})).map(({ suite }) => suite));
  return suites.size > 1 ? termsOf(flags.filter, ['suite', 'project']) : '';
}

function isFile(baseline: string): boolean {
  if (existsSync(baseline)) return true;
  if (tokenize(baseline).some(({ field }) => field !== null) && !/^[a-z]:[\\/]/i.test(baseline)) return false;
  throw new UserError(`--baseline ${baseline}: there is no such file. A filter needs a field, such as batch:previous.`);
}

function gateOf(configured: Gate | undefined, flags: Flags): Gate {
  const { minPassRate, minCases, maxTotalCostUsd, maxP95LatencyMs, maxDrop, beyondNoise } = flags;
  const flagged = Object.entries({ minPassRate, minCases, maxTotalCostUsd, maxP95LatencyMs, maxDrop, beyondNoise });
  return { ...configured, ...Object.fromEntries(flagged.filter(([, value]) => value !== undefined)) };
}

/** With --strict, a contract must have been checked on every run that it applies to. */
function strictly(check: Check, { contracts }: Candidate): Check {
  const counts = contracts.find(({ contract }) => check.kind === 'contract' && contract === check.name)?.counts;
  return (counts ? counts.unchecked > 0 : check.status === 'unchecked') ? { ...check, status: 'failed' } : check;
}

async function decide(paths: string[], flags: Flags): Promise<GateReport> {
  const config = await loadConfig(flags.config);
  const baselineFile = flags.baseline !== undefined && isFile(flags.baseline) ? flags.baseline : undefined;
  const except = baselineFile === undefined ? flags.baseline : undefined;
  const db = paths.length > 0 && !flags.db ? throwAwayDatabase() : flags.db;
  return withStore({ ...flags, db }, async (store) => {
    const files = paths.length ? await importFiles(store, paths, flags) : null;
    const isNightly = !files && termsOf(except, ['batch']) && !termsOf(flags.filter, ['batch']);
    // With nothing to import, a label such as --suite can only mean what to check.
    const labels = files ? [] : LABEL_NAMES.flatMap((name) => (flags[name] ? [term(name, flags[name])] : []));
    const filter = narrow(flags.filter ?? '', ...labels);
    const query = {
      filter: narrow(filter, isNightly && !flags.batch ? 'batch:latest' : ''),
      sources: files?.flatMap(({ sourceId }) => sourceId ?? []),
      except,
    };
    const candidate = await store.gateCandidate(query);
    const unread = files?.filter(({ error }) => error).map(({ path }) => path) ?? [];
    const fault = unread.length ? `Could not read ${unread.join(', ')}.` : null;
    if (candidate.runs.length + candidate.attempts.length === 0)
      return gateReport(
        candidate,
        [],
        fault ??
          `Nothing to check: found no runs or results${query.filter && ` that match ${query.filter}`}${except ? ' besides the baseline' : ''}.`,
      );

    let baseline: Attempt[] | null = null;
    if (baselineFile) baseline = await baselineFromFile(baselineFile, { ...flags, filter });
    else if (except)
      baseline = graded(
        await store.gateBaseline({
          filter: narrow(except, termsOf(except, ['suite', 'project']) ? '' : caseTerms({ filter })),
        }),
        except,
      );
    const context = {
      baseline,
      isExpected: (suite: string) =>
        (flags.suite ?? suite) === suite && inScope(termsOf(filter, ['suite']), { suite: [suite] }) !== false,
      choosesArms: Boolean(flags.model ?? flags.variant ?? termsOf(filter, ['model', 'variant'])),
    };
    const checks = [
      ...contractChecks(candidate),
      ...gateChecks(gateOf(config?.gate, flags), candidate, context),
      // A file that could not be read leaves its runs out, which is no state to approve.
      ...(await snapshotChecks(config, { ...flags, updateSnapshots: flags.updateSnapshots && !fault }, (withOutput) =>
        store.observedRuns(query, withOutput),
      )),
    ];
    return gateReport(candidate, flags.strict ? checks.map((check) => strictly(check, candidate)) : checks, fault);
  });
}

export async function run(paths: string[], flags: Flags): Promise<void> {
  // The reports are written even so, for the job's later steps to show why.
  const report = await decide(paths, flags).catch((error: unknown) => {
    if (isUserError(error)) return gateReport(NOTHING, [], error.message);
    throw error;
  });
  if (flags.json || report.runs + report.results > 0) answer(report, flags.json, asSummary);
  if (report.error) tell(`error: ${report.error}`);
  if (flags.junit) writeReport(flags.junit, asJunit(report));
  if (flags.markdown) {
    const isJobSummary = resolve(flags.markdown) === resolve(process.env.GITHUB_STEP_SUMMARY ?? '');
    writeReport(flags.markdown, asMarkdown(report), isJobSummary ? 'a' : 'w');
  }
  process.exitCode = report.error ? 2 : report.passed ? 0 : 1;
}
