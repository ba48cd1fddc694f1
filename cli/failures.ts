import { describeFailures, nameOfGroup, sidesOf } from '../lib/display/failures';
import { formatCount, formatPercent, UNKNOWN } from '../lib/display/numbers';
import { formatSpend } from '../lib/display/words';
import type { FailureGroup, FailureReport } from '../lib/model/failures';
import { oneLine } from '../lib/model/text';
import { type CommonFlags, withStore } from './context';
import { answer, table } from './output';

const MOST_GROUPS = 25;
const LONGEST_TITLE = 80;

export async function run(flags: CommonFlags): Promise<void> {
  answer(await withStore(flags, (store) => store.failureReport({ filter: flags.filter })), flags.json, describe);
}

function rowOf(group: FailureGroup): string[] {
  const state = group.isBack ? '[back after a fix] ' : group.state === 'open' ? '' : `[${group.state}] `;
  return [
    group.id,
    formatCount(group.count),
    formatPercent(group.share),
    group.change?.trend ?? UNKNOWN,
    formatCount(group.models.length),
    formatCount(group.cases || null),
    formatSpend(group.wasted),
    formatCount(group.inPassingRuns),
    state + oneLine(nameOfGroup(group), LONGEST_TITLE),
  ];
}

function describe(report: FailureReport): string {
  const sections = [describeFailures(report)];
  const header = ['ID', 'FAILED', 'SHARE', 'TREND', 'MODELS', 'CASES', 'WASTED', 'IN PASSES', 'CAUSE'];
  for (const { title, groups } of sidesOf(report.groups)) {
    const rows = groups.slice(0, MOST_GROUPS).map(rowOf);
    const more = groups.length > rows.length ? `\nand ${groups.length - rows.length} smaller; --json lists all` : '';
    sections.push(`${title}\n${table([header, ...rows], [1, 2, 4, 5, 6, 7])}${more}`);
  }
  if (report.gone.length) {
    const rows = report.gone.map((group) => [group.id, oneLine(nameOfGroup(group), LONGEST_TITLE)]);
    sections.push(`Gone since the previous batch\n${table(rows)}`);
  }
  if (report.recurring.length) {
    const rows = report.recurring.map(({ id, runs, calls, unresolved, title }) => [
      id,
      ...[runs, calls, unresolved].map(formatCount),
      oneLine(title, LONGEST_TITLE),
    ]);
    const columns = ['ID', 'RUNS', 'CALLS', 'UNRESOLVED', 'ERROR'];
    sections.push(`Recurring in runs with no verdict\n${table([columns, ...rows], [1, 2, 3])}`);
  }
  const [largest] = report.groups;
  if (largest?.runCount) sections.push(`To list a group: spoor runs --filter cause:${largest.id}`);
  return sections.join('\n\n');
}
