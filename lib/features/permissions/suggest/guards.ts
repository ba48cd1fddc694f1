// The ask and deny rules of a suggestion: for what a rule denied, for secrets, and for what can't be undone.
import type { Policy } from '../../../model/policy';
import { distinct, sumOf } from '../../../util/collections';
import { hasSecret } from '../../../util/secrets/secrets';
import { joinShellWords, readShell } from '../../../util/shell/syntax';
import { stopsRun } from '../call-counter';
import { makeCoverFinder } from '../covers';
import { decide } from '../decide';
import { canonicalTool, TOOL_KINDS_BY_NAME } from '../facts';
import { toPathPattern } from '../grants';
import { parseHost } from '../matchers';
import { inferHome, looksSecret, normalisePath, type Place, resolvePath, SOME_HOME, SOME_PROJECT } from '../places';
import { applyEdits, NO_RULES } from '../policy';
import type { JudgedCall } from '../replay';
import { assessCall } from '../risk/assess';
import { findRuleFault, ruleKey } from '../rule';
import { RuleSet } from '../rule-set';
import { findShellFiles } from '../shell-files';
import { maskIds } from './ladders';
import { type Demand, type Job, survey } from './survey';

export interface Guard {
  list: 'ask' | 'deny';
  rule: string;
  note: string;
  isTicked: boolean;
}

const MAX_DENIED_TEXT = 120;
const SECRET_FILES = ['./.env', './.env.local', './.env.production', '~/.ssh/**', '~/.aws/**'].map(
  (path) => `Read(${path})`,
);

/** Each is suggested for runs that use its program. */
const IRREVERSIBLE = [
  { program: 'git', rule: 'Bash(git push *--force*)', note: 'It overwrites the remote’s history.' },
  { program: 'git', rule: 'Bash(git push -f:*)', note: 'It overwrites the remote’s history.' },
  { program: 'git', rule: 'Bash(git reset --hard:*)', note: 'It discards uncommitted work.' },
  { program: 'git', rule: 'Bash(git clean:*)', note: 'It deletes untracked files.' },
  { program: 'rm', rule: 'Bash(rm -rf:*)', note: 'It deletes whole folders.' },
];

export const addGuards = (policy: Policy, guards: Guard[]): Policy =>
  applyEdits(
    policy,
    guards.filter(({ isTicked }) => isTicked).map(({ list, rule }) => ({ isAdded: true, list, rule })),
  );

/** `demands` are those under `base`, which holds the current ask and deny rules. */
export function suggestGuards(job: Job, base: Policy, demands: Demand[], hasTypeRules: boolean): Guard[] {
  const guard = (list: Guard['list'], note: string) => (rule: string) => ({ list, rule, note, isTicked: true });
  const denied = demands.filter(({ isDeniedByRule, judged }) => isDeniedByRule && judged.verdict.decision !== 'deny');
  const denials = denied.flatMap(({ judged }) => writeDenial(judged)).map(guard('deny', 'A rule denied it in a run.'));
  const used = demands.filter(({ judged }) => judged.call.uses.includes('secret-looking'));
  const programs = new Set(demands.flatMap(({ judged }) => judged.call.uses.map((use) => use.split(' ')[0])));
  const precautions = [
    ...[...SECRET_FILES, ...used.flatMap(({ judged }) => writeDenial(judged))].map(guard('deny', 'It holds secrets.')),
    ...IRREVERSIBLE.filter(({ program }) => programs.has(program)).map(({ rule, note }) => guard('ask', note)(rule)),
    ...(hasTypeRules ? ['Edit(./.github/**)'] : []).map(
      guard('ask', 'A rule for a type of file would reach CI’s code too.'),
    ),
  ];
  const guards = withoutOverlaps(base, [...denials, ...precautions]);

  const tried = survey(job, addGuards(base, guards), 'Step 2 of 5, trying deny rules on runs').filter(
    ({ approved }) => approved.calls > 0,
  );
  const inTheWay = new Set(tried.flatMap(({ judged }) => judged.verdict.hits.map(ruleKey)));
  // Any deny rule on reading also makes the SDK ask about a read that follows a relative `cd`.
  const hasSideEffect = countUngrantable(tried) > countUngrantable(demands);
  return guards.map((one): Guard => {
    if (denials.includes(one)) return one;
    const isUsed = inTheWay.has(ruleKey({ list: one.list, text: one.rule }));
    if (job.isGraded && (isUsed || (hasSideEffect && one.list === 'deny')))
      return { ...one, isTicked: false, note: `${one.note} The rule would stop a passing run.` };
    return isUsed && one.list === 'deny'
      ? { ...one, list: 'ask', note: `${one.note} The runs used it, so it asks.` }
      : one;
  });
}

const countUngrantable = (demands: Demand[]): number =>
  sumOf(demands, ({ judged, approved }) =>
    stopsRun(judged) && !judged.verdict.rule && judged.verdict.needs.length === 0 ? approved.calls : 0,
  );

/** Leaves out a guard that an earlier or a current rule covers, or that a wider guard does. */
function withoutOverlaps(base: Policy, guards: Guard[]): Guard[] {
  const kept: Guard[] = [];
  const isCovered = (one: Guard, others: string[]) => makeCoverFinder('deny', others)(one.rule) !== undefined;
  for (const one of guards) {
    const isPrecaution = one.list === 'ask' || SECRET_FILES.includes(one.rule);
    const others = [...base.deny, ...(isPrecaution ? base.ask : []), ...kept.map(({ rule }) => rule)];
    if (!kept.some(({ rule }) => rule === one.rule) && !isCovered(one, others)) kept.push(one);
  }
  const listWider = (one: Guard) =>
    kept.filter((other) => other !== one && other.list === one.list).map(({ rule }) => rule);
  return kept.filter((one) => !isCovered(one, listWider(one)));
}

/** The narrowest deny rules that stop a call on anyone's machine. The record does not say which rule stopped it. */
function writeDenial({ call, target, setting }: JudgedCall): string[] {
  const cwd = normalisePath(setting.cwd ?? SOME_PROJECT);
  const place: Place = { cwd, anchor: cwd, home: inferHome(cwd) ?? SOME_HOME };
  const tool = canonicalTool(call.tool);
  const forPath = (access: string, path: string) =>
    `${access}(${maskIds(toPathPattern(path, place).replace(/(?<=^\/\/(?:Users|home)\/|worktrees\/)[^/]+/g, '*'))})`;
  const listChoices = (): string[][] => {
    const kind = TOOL_KINDS_BY_NAME.get(tool);
    if (!kind || tool === 'WebSearch') return [[tool]];
    if (kind === 'web') return [[`WebFetch(domain:${parseHost(target)})`]];
    if (kind === 'delegate') return [[`Agent(${target || 'general-purpose'})`]];
    if (kind !== 'shell') return [[forPath(kind === 'edit' ? 'Edit' : 'Read', resolvePath(target, place))]];
    const { parts } = readShell(target);
    const secrets = findShellFiles(parts, place).files.filter(({ path }) => looksSecret(path));
    const commands = parts.map(({ words }) => joinShellWords(words));
    const risky = commands.filter((command) => assessCall({ tool, target: command }, cwd).length > 0);
    const forCommand = (command: string) => toCommandDenial(command, cwd);
    return [secrets.map(({ access, path }) => forPath(access, path)), risky.map(forCommand), [forCommand(target)]];
  };
  const stopsCall = (deny: string[]) =>
    deny.every((rule) => !findRuleFault(rule) && !hasSecret(rule) && !/[\uE000\uE001]/.test(rule)) &&
    decide(new RuleSet({ ...NO_RULES, deny }), { tool, target }, setting).decision === 'deny';
  return distinct(listChoices().find(stopsCall) ?? []);
}

/** Folders and ids become wildcards, and so does all from the first line break, secret or word too many. */
function toCommandDenial(command: string, cwd: string): string {
  const whole = command.trim();
  const general = maskIds(whole.replaceAll(cwd, '*').replace(/\/(?:Users|home)\/[^/\s]+/g, '*'));
  const words = (general.split('\n')[0] ?? '').split(' ');
  const isTooMuch = (text: string) => text.length > MAX_DENIED_TEXT || hasSecret(text);
  const end = words.findIndex((_, index) => isTooMuch(words.slice(0, index + 1).join(' ')));
  const start = (end < 0 ? words : words.slice(0, Math.max(end, 1))).join(' ');
  return `Bash(${start}${start === general ? '' : '*'})`;
}
