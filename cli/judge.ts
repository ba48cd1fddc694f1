import { type Config, loadConfig } from '../lib/config/config';
import { Pricer } from '../lib/derive/pricing/pricer';
import type { Case } from '../lib/features/evals/dataset';
import { DEFAULT_JUDGE_MODEL } from '../lib/features/evals/judging';
import type { Rubric, Suite } from '../lib/features/evals/suites';
import { narrow, term } from '../lib/filter/edit';
import { loadDataset, pathIn, readText } from '../lib/runner/files';
import { Judge } from '../lib/runner/judge';
import { findJudgeTasks, type JudgeReport, judgeAll } from '../lib/runner/judge-stored';
import { findSuite } from '../lib/runner/plan';
import { UserError } from '../lib/util/errors';
import { formatCount, formatScore, formatUsd, plural } from '../lib/util/numbers';
import { createShortener } from '../lib/util/shorten';
import { oneLine } from '../lib/util/text';
import { type CommonFlags, withStore } from './context';
import { runInterruptible } from './interrupt';
import { log, respond, showProgress, table } from './output';

interface Flags extends CommonFlags {
  criterion?: string[];
  criteria?: string;
  dataset?: string;
  model?: string;
  baseUrl?: string;
  threshold?: number;
  budget?: number;
  concurrency?: number;
  cache: boolean;
  dryRun?: boolean;
}

/** More requests than this need a filter or a budget, since judging a whole store is usually a mistake. */
const MAX_UNSCOPED_REQUESTS = 200;
const DEFAULT_CONCURRENCY = 4;

/** With criteria flags, a named suite need not be configured. Without them, default to the only suite with a judge. */
function suiteToJudge(config: Config | null, name: string | undefined, hasCriteria: boolean): [string?, Suite?] {
  if (name !== undefined) return config && !hasCriteria ? findSuite(config, name) : [name, config?.suites[name]];
  const judged = hasCriteria ? [] : Object.entries(config?.suites ?? {}).filter(([, { grade }]) => grade?.judge);
  if (judged.length > 1) throw new UserError(`Name the suite: ${judged.map(([one]) => one).join(', ')}.`);
  return judged[0] ?? [];
}

async function readSelection(config: Config | null, name: string | undefined, flags: Flags) {
  const file = flags.criteria === undefined ? '' : await readText(flags.criteria, 'the criteria');
  const listed = file.split('\n').flatMap((line) => (line.startsWith('#') ? [] : line.replace(/^\s*[-*]\s/, '')));
  const criteria = [...(flags.criterion ?? []), ...listed].map((one) => one.trim()).filter(Boolean);
  const hasCriteria = criteria.length > 0 || flags.dataset !== undefined;
  const [suiteName, suite] = suiteToJudge(config, name, hasCriteria);
  const dataset = flags.dataset ?? (config && suite?.dataset && pathIn(config.folder, suite.dataset));
  const cases = dataset ? await loadDataset(dataset) : [];

  const findRubric = (one: Case | undefined): Rubric | null => {
    const own = one?.grade?.judge ?? suite?.grade?.judge;
    if (!own && criteria.length === 0) return null;
    const model = flags.model ?? own?.model ?? DEFAULT_JUDGE_MODEL;
    return {
      criteria: criteria.length || !own ? criteria : own.criteria,
      model,
      baseUrl: flags.baseUrl ?? own?.baseUrl,
      threshold: flags.threshold ?? own?.threshold,
    };
  };
  if (![undefined, ...cases].some(findRubric))
    throw new UserError(
      'Give criteria with --criterion or --criteria, or as suites.NAME.grade.judge.criteria in spoor.yaml.',
    );
  return { cases, rubricOf: findRubric, filter: narrow(flags.filter ?? '', suiteName ? term('suite', suiteName) : '') };
}

export async function run(suite: string | undefined, flags: Flags): Promise<void> {
  const config = await loadConfig(flags.config);
  const brief = await readSelection(config, suite, flags);
  await withStore(flags, async (store) => {
    const judge = await Judge.open(store, new Pricer(config?.prices), flags);
    const { hearings, unanswered } = await findJudgeTasks(store, brief);
    if (unanswered) log(`warning: ${plural(unanswered, 'attempt')} with no answer to judge, left out`);
    if (hearings.length === 0)
      throw new UserError(`No stored answer to judge${brief.filter && ` matches ${brief.filter}`}.`);
    const toAsk = hearings.filter(({ rubric, submission }) => !judge.knows(rubric, submission)).length;
    const models = [...new Set(hearings.map(({ rubric }) => rubric.model))];
    const plan = { total: hearings.length, cached: hearings.length - toAsk, models };
    const summary = `${plural(plan.total, 'attempt')} for ${models.join(', ')} to judge, ${formatCount(plan.cached)} of them from the cache.`;
    if (flags.dryRun) return respond(plan, flags.json, () => `${summary} Nothing was sent.`);
    if (toAsk > MAX_UNSCOPED_REQUESTS && !brief.filter && flags.budget === undefined)
      throw new UserError(`That is ${plural(toAsk, 'paid request')}. Narrow it with --filter, or set a --budget.`);
    log(summary);
    const report = await runInterruptible((signal) =>
      judgeAll(store, judge, hearings, {
        signal,
        budgetUsd: flags.budget,
        concurrency: flags.concurrency ?? DEFAULT_CONCURRENCY,
        onJudged: (done, spentUsd) => showProgress(`Judged ${done} of ${plan.total}, ${formatUsd(spentUsd)} spent`),
      }),
    );
    if (report.judgeCostUsd === null) log("warning: the judge's model has no price, so no budget could count it");
    respond(report, flags.json, describe);
  });
}

function describe({ grades, total, passed, failed, errored, cached, judgeCostUsd, stopped }: JudgeReport): string {
  const shorten = createShortener(
    grades.map((one) => one.case),
    40,
  );
  const rows = grades.map((one) => [
    shorten(one.case),
    one.verdict,
    formatScore(one.score),
    oneLine(one.error ?? one.reasoning ?? '', 100),
  ]);
  const counts = `${formatCount(passed)} passed, ${formatCount(failed)} failed, ${formatCount(errored)} errored`;
  const stop = stopped === 'budget' ? 'The budget stopped it' : 'Interrupted';
  return [
    table([['CASE', 'VERDICT', 'SCORE', 'REASONING'], ...rows], [2]),
    '',
    `Model-graded: ${counts}. ${judgeCostUsd === null ? "The judge's cost is unknown" : `The judge cost ${formatUsd(judgeCostUsd)}`}; ${formatCount(cached)} came from the cache.`,
    ...(stopped
      ? [`${stop} after ${formatCount(grades.length)} of ${formatCount(total)}; the same command resumes.`]
      : []),
  ].join('\n');
}
