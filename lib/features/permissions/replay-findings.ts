// What is wrong with a policy: what its rules say by themselves, and what a replay showed.
import { RULE_LISTS } from '../../model/policy';
import { plural } from '../../util/numbers';
import { lintPolicy, reportNotes } from './lint';
import type { Replay } from './replay';
import { reportBypassMode } from './review/dangers';
import { FAILED_GUARD_HARM, type Finding, rankFindings } from './review/finding';
import { type Rule, ruleKey } from './rule';
import type { RuleSet } from './rule-set';
import type { CallGroup } from './types';

/** The calls that did what a rule means to stop. */
export interface Slips {
  calls: number;
  examples: CallGroup[];
}

export function listRules(replay: Replay): Rule[] {
  const byKey = new Map(replay.policies().flatMap(({ rules }) => rules.map((rule) => [ruleKey(rule), rule] as const)));
  return RULE_LISTS.flatMap((list) => [...byKey.values()].filter((rule) => rule.list === list));
}

export function listFindings(
  replay: Replay,
  isHit: (rule: string) => boolean,
  slips = new Map<string, Slips>(),
): Finding[] {
  const toRuleKey = ({ list, rule }: Finding) => `${list} ${rule}`;
  const policies = replay.policies();
  const found = policies.map(({ policy }) => lintPolicy(policy, { isHit: (rule) => isHit(ruleKey(rule)) }));
  // Where runs had different policies, a rule can go only if each policy that holds it can spare it.
  const isSpareInAll = (finding: Finding) =>
    policies.every(
      ({ rules }, index) =>
        !rules.some((rule) => ruleKey(rule) === toRuleKey(finding)) ||
        found[index]?.some((other) => other.kind === finding.kind && toRuleKey(other) === toRuleKey(finding)),
    );
  const linted = found.flat().filter((finding) => finding.kind !== 'shadowed' || isSpareInAll(finding));
  const explained = new Set(linted.map(toRuleKey));
  const observed = listRules(replay).flatMap((rule): Finding[] => {
    const [key, about] = [ruleKey(rule), { list: rule.list, rule: rule.text }];
    const slipped = slips.get(key);
    if (slipped) {
      const { calls, examples } = slipped;
      const message = `${plural(calls, 'call')} did what it means to stop, in words that it does not match.`;
      return [{ kind: 'slipped', severity: 'serious', harm: FAILED_GUARD_HARM, ...about, message, slips: examples }];
    }
    if (rule.list === 'allow' || isHit(key) || explained.has(key) || rule.content?.startsWith('!')) return [];
    return [
      { kind: 'untested', severity: 'note', harm: 0, ...about, message: 'No call in these runs put it to the test.' },
    ];
  });
  const [first] = policies;
  const bypassed = first && replay.basis().modes.includes('bypassPermissions') ? [reportBypass(first, replay)] : [];
  return rankFindings([...bypassed, ...reportNotes(replay.notes()), ...linted, ...observed]);
}

/** Says so where the mode is the runs' and not the policy's, which the reader would search for it in vain. */
function reportBypass(rules: RuleSet, replay: Replay): Finding {
  const finding = reportBypassMode(rules);
  if (replay.merged().defaultMode === finding.rule) return finding;
  const runs = replay.countRuns((run) => replay.getMode(run) === finding.rule);
  return {
    ...finding,
    message: `${finding.message} It is the mode of ${plural(runs, 'run')}, and not set by the policy.`,
  };
}
