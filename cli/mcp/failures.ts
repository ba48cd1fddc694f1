import { z } from 'zod';
import { url } from '../../components/ui/urls';
import { listLatestCaveats } from '../../lib/features/benchmarks/words/nights';
import { adviseOnUnexplained } from '../../lib/features/failures/groups/unexplained';
import { describeProgress, describeReview, describeReviewed } from '../../lib/features/failures/review/words';
import type { FailureExample, FailureGroup, GroupOrKind, NameCount } from '../../lib/features/failures/types';
import {
  type Branch,
  describeFailures,
  getGroupName,
  nameOfArm,
  splitByFault,
} from '../../lib/features/failures/words';
import { sumOf } from '../../lib/util/collections';
import { formatPercent, plural } from '../../lib/util/numbers';
import { listSome, oneLine } from '../../lib/util/text';
import { facts, lines, listUnder, paragraphs } from './reply';
import { expectFound, filtered, tool } from './tool';
import { outlineCheck, outlineStep, shorten } from './words';

const MAX_GROUPS = 4;
const MAX_ARMS = 6;
const MAX_SUSPECTS = 5;

const describeArms = ({ arms }: GroupOrKind): string =>
  listSome(
    arms.map((arm) => `${shorten(nameOfArm(arm))} ${arm.count}${arm.rate === null ? '' : ` of ${arm.graded}`}`),
    MAX_ARMS,
  );

const describeGroup = (group: FailureGroup): string =>
  facts(
    `${group.id} ${oneLine(getGroupName(group))}`,
    `${group.count} failed`,
    group.cases && plural(group.cases, 'case'),
    group.inPassingRuns && `also in ${plural(group.inPassingRuns, 'passing run')}`,
    group.isBack ? 'back after a fix' : group.state !== 'open' && group.state,
    group.change?.trend,
    describeProgress(group),
  );

function describeBranch({ kind, groups }: Branch, limit: number): string {
  const rest = groups.slice(limit);
  return lines(
    facts(`kind:${kind.kind}`, `${kind.count} failed (${formatPercent(kind.share)})`, describeArms(kind)),
    ...groups.slice(0, limit).map((group) => `  ${describeGroup(group)}`),
    rest.length && `  and ${sumOf(rest, ({ count }) => count)} in ${plural(rest.length, 'more group')}`,
  );
}

const listFirst = (heading: string, items: string[]): string =>
  listUnder(`${heading} (${items.length})`, items.slice(0, MAX_SUSPECTS));

export const list_failures = tool({
  description:
    'Failures by fault, kind and group, with suspect cases and recurring errors. Filter by kind: for all its groups.',
  input: filtered,
  async answer({ filter }, { spoor, hide }) {
    const [summary, { suspectCases, suspectPasses }, recurring, night] = await hide(
      await Promise.all([
        spoor.groupFailures({ filter }),
        spoor.findSuspects({ filter }),
        spoor.listRecurringErrors({ filter }),
        spoor.getLatestNight({ filter }),
      ]),
    );
    const limit = summary.kinds.length === 1 ? Infinity : MAX_GROUPS;
    const sides = splitByFault(summary).map(({ fault, title, branches }) =>
      lines(
        `## ${title}`,
        ...branches.map((branch) => describeBranch(branch, limit)),
        ...(fault === 'unknown' ? adviseOnUnexplained(summary.unexplained) : []),
      ),
    );
    return {
      data: paragraphs(
        describeFailures(summary),
        describeReviewed(summary),
        ...(night ? listLatestCaveats(night) : []),
        ...sides,
        listFirst(
          'Cases that may be at fault themselves',
          // A broken grader has its group above.
          suspectCases
            .filter(({ kind }) => kind !== 'broken-grader')
            .map((one) => `- ${shorten(`${one.suite}/${one.case}`)}: ${one.sentence}`),
        ),
        listFirst(
          'Passes that may not be earned',
          suspectPasses.map((one) => `- run ${one.run}: ${one.sentence}`),
        ),
        listFirst(
          'Errors that recur in runs with no verdict',
          recurring.map((one) => `- sign:${one.id} ${oneLine(one.title)} · ${plural(one.runs, 'run')}`),
        ),
      ),
      hint: 'get_failure_group opens a group or a kind. The filter group:ID selects its runs.',
      link: url('/failures', { filter }),
    };
  },
});

/** A name that occurs once is no pattern. */
const listCounts = (counts: NameCount[]): string[] =>
  counts.flatMap(({ name, count }) => (name === null || count === 1 ? [] : `${oneLine(name)} (${count})`));

function describeExample({ run, title, model, sentence, reviewed, step, output, evidence }: FailureExample): string {
  return lines(
    facts(run ? `run ${run}` : evidence && `result ${evidence.resultId}`, shorten(title), model),
    sentence,
    reviewed && describeReview(reviewed),
    step && `At step ${outlineStep(step)}`,
    output && `Answer: ${oneLine(output, 600)}`,
    ...(evidence?.groups.missed.checks ?? []).map((check) => outlineCheck(check, run !== null, 400)),
  );
}

export const get_failure_group = tool({
  description: 'One group or kind of failures: its arms, cases and wordings, and an example with its evidence.',
  input: filtered.extend({
    id: z.string().describe("a group's id, or a kind such as wrong-argument"),
    example: z.int().min(1).default(1).describe('which example, newest first'),
  }),
  async answer({ filter, example, ...input }, { spoor, hide }) {
    const id = input.id.replace(/^(?:kind|group):/, '');
    const { groups, kinds } = await spoor.groupFailures({ filter });
    const named: GroupOrKind | undefined = groups.find((one) => one.id === id) ?? kinds.find(({ kind }) => kind === id);
    const found = expectFound(
      await spoor.getFailureGroup({ id, filter, position: example - 1 }),
      'group or kind in this filter',
      id,
    );
    const [of, detail] = await hide([expectFound(named, 'group or kind', id), found] as const, [found.example.run]);
    const [cases, subjects, wordings] = [
      listCounts(detail.cases),
      listCounts(detail.subjects),
      listCounts(detail.wordings),
    ];
    return {
      data: paragraphs(
        lines(
          'id' in of ? describeGroup(of) : facts(of.title, `${of.count} failed`, plural(of.cases, 'case')),
          facts(`kind:${of.kind}`, `fault:${of.fault}`),
          `Arms: ${describeArms(of)}`,
          cases.length && `Commonest cases: ${cases.join(', ')}`,
          detail.subjects.length > 1 && subjects.length && `Commonest subjects: ${subjects.join(', ')}`,
        ),
        detail.wordings.length > 1 && listUnder('Commonest wordings', wordings),
        lines(`Example ${detail.position + 1} of ${of.count}`, describeExample(detail.example)),
      ),
      link: url('/failures', { filter, ['id' in of ? 'group' : 'kind']: id, example: example > 1 ? example : null }),
    };
  },
});
