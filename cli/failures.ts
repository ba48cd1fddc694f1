import { listLatestCaveats } from '../lib/features/benchmarks/words/nights';
import { adviseOnUnexplained } from '../lib/features/failures/groups/unexplained';
import { describeProgress, describeReviewed } from '../lib/features/failures/review/words';
import type { FailureGroup, FailureKind, FailureReport } from '../lib/features/failures/types';
import {
  type Branch,
  describeFailures,
  describeRange,
  describeSuspects,
  getGroupName,
  nameAmongSiblings,
  nameOfArm,
  splitByFault,
} from '../lib/features/failures/words';
import { formatSpend } from '../lib/features/words';
import { compareNatural, distinct, sumOf } from '../lib/util/collections';
import { formatCount, formatPercent, plural, UNKNOWN } from '../lib/util/numbers';
import { createShortener } from '../lib/util/shorten';
import { oneLine } from '../lib/util/text';
import { type CommonFlags, withStore } from './context';
import { respond, table } from './output';

const MAX_GROUPS = 3;
const MAX_GROUPS_OF_ONE_KIND = 50;
const MAX_ARM_COLUMNS = 12;
const MAX_SUSPECTS = 10;
const MAX_TITLE_LENGTH = 80;

export async function run(flags: CommonFlags): Promise<void> {
  const [report, night] = await withStore(flags, (store) =>
    Promise.all([store.reportFailures(flags), store.getLatestNight(flags)]),
  );
  respond(report, flags.json, () => describe(report, night ? listLatestCaveats(night) : []));
}

function formatFigures(of: FailureGroup | FailureKind, arms: string[]): string[] {
  const formatRate = (name: string) => formatPercent(of.arms.find((arm) => nameOfArm(arm) === name)?.rate ?? null);
  const rates = arms.length > MAX_ARM_COLUMNS ? [describeRange(of.arms)] : arms.map(formatRate);
  return [
    formatCount(of.count),
    formatPercent(of.share),
    ...rates,
    formatCount(of.cases || null),
    formatSpend(of.wasted),
  ];
}

function groupRow(group: FailureGroup, siblings: FailureGroup[], arms: string[]): string[] {
  const state = group.isBack ? '[back after a fix] ' : group.state === 'open' ? '' : `[${group.state}] `;
  const indent = siblings.length > 1 ? '  ' : '';
  return [
    indent + group.id,
    ...formatFigures(group, arms),
    formatCount(group.inPassingRuns),
    group.change?.trend ?? UNKNOWN,
    indent +
      state +
      oneLine(nameAmongSiblings(group, siblings), MAX_TITLE_LENGTH) +
      (group.review ? ` · ${describeProgress(group)}` : ''),
  ];
}

function branchRows({ kind, groups }: Branch, arms: string[], limit: number): string[][] {
  const rows = groups.slice(0, limit).map((group) => groupRow(group, groups, arms));
  if (groups.length === 1) return rows;
  const heading = [kind.kind, ...formatFigures(kind, arms), '', '', kind.title];
  const rest = groups.slice(limit);
  const more = heading.map(() => '');
  more[1] = formatCount(sumOf(rest, ({ count }) => count));
  more[more.length - 1] = `  in ${plural(rest.length, 'more group')}`;
  return [heading, ...rows, ...(rest.length ? [more] : [])];
}

function describeGroups(report: FailureReport): string[] {
  const rated = report.kinds.flatMap(({ arms }) => arms.filter(({ rate }) => rate !== null));
  const arms = distinct(rated.map(nameOfArm)).sort(compareNatural);
  const hasLetters = arms.length > 1 && arms.length <= MAX_ARM_COLUMNS;
  const getArmLetter = (index: number) => String.fromCharCode(65 + index);
  const rates = hasLetters ? arms.map((_, index) => getArmLetter(index)) : arms.slice(0, 1).map(() => 'RATE');
  const header = ['KIND OR ID', 'FAILED', 'SHARE', ...rates, 'CASES', 'WASTED', 'IN PASSES', 'TREND', 'CAUSE'];
  const numeric = [...header.keys()].slice(1, -2);
  const limit = report.kinds.length === 1 ? MAX_GROUPS_OF_ONE_KIND : MAX_GROUPS;
  const sections = splitByFault(report).map(({ fault, title, branches }) => {
    const rows = branches.flatMap((branch) => branchRows(branch, arms, limit));
    const advice = fault === 'unknown' ? adviseOnUnexplained(report.unexplained) : [];
    return [title, table([header, ...rows], numeric), ...advice].join('\n');
  });
  const legend = table(arms.map((name, index) => [getArmLetter(index), name]));
  return hasLetters
    ? [`Rates by arm, of its graded attempts in the suites where a cause occurs\n${legend}`, ...sections]
    : sections;
}

function listSuspects(title: string, rows: string[][]): string[] {
  const more =
    rows.length > MAX_SUSPECTS ? `\nand ${formatCount(rows.length - MAX_SUSPECTS)} more; --json lists all` : '';
  return rows.length ? [`${title}\n${table(rows.slice(0, MAX_SUSPECTS))}${more}`] : [];
}

function describe(report: FailureReport, caveats: string[]): string {
  const shorten = createShortener(
    [...report.suspectCases.map((one) => one.case), ...report.suspectPasses.map((one) => one.case ?? one.title)],
    50,
  );
  const sections = [
    [
      [describeFailures(report), describeSuspects(report), describeReviewed(report)].filter(Boolean).join(' '),
      ...caveats,
    ].join('\n'),
    ...describeGroups(report),
    ...listSuspects(
      'Suspect cases',
      report.suspectCases.map((one) => [oneLine(one.suite, 30), shorten(one.case), one.sentence]),
    ),
    ...listSuspects(
      'Suspect passes',
      report.suspectPasses.map((one) => [one.run, shorten(one.case ?? one.title), one.sentence]),
    ),
  ];
  if (report.gone.length) {
    const rows = report.gone.map((group) => [group.id, oneLine(getGroupName(group), MAX_TITLE_LENGTH)]);
    sections.push(`Gone since the previous batch\n${table(rows)}`);
  }
  if (report.recurring.length) {
    const rows = report.recurring.map(({ id, runs, calls, unresolved, title }) => [
      id,
      ...[runs, calls, unresolved].map(formatCount),
      oneLine(title, MAX_TITLE_LENGTH),
    ]);
    const columns = ['ID', 'RUNS', 'CALLS', 'UNRESOLVED', 'ERROR'];
    sections.push(`Recurring in runs with no verdict\n${table([columns, ...rows], [1, 2, 3])}`);
  }
  const [largest] = report.groups;
  const folded = report.kinds.find(({ groups }) => groups.length > MAX_GROUPS);
  const hints = [
    folded && report.kinds.length > 1 && `To open a kind: spoor failures --filter kind:${folded.kind}`,
    largest?.runCount && `To list a group: spoor runs --filter group:${largest.id}`,
  ].filter(Boolean);
  if (hints.length) sections.push(hints.join('\n'));
  return sections.join('\n\n');
}
