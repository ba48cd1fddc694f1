// Judges recorded calls by a policy, each distinct call once.

import { type Mode, type Policy, type PolicyEdit, RECORDED_POLICY, type StoredPolicy } from '../../model/policy';
import { distinct, getOrAdd, sumOf } from '../../util/collections';
import { visitWithProgress } from '../../util/progress';
import { type CallSetting, decide } from './decide';
import { pathPattern } from './matchers';
import { inferHome, isProtected, isUnder, normalisePath, type Place, SOME_HOME, SOME_PROJECT } from './places';
import { applyEdits, mergePolicies, NO_RULES } from './policy';
import {
  type CallResult,
  forEachCall,
  type History,
  type RecordedCall,
  type RecordedRun,
  withFolder,
} from './recorded-calls';
import { RuleSet } from './rule-set';
import type { ReplayBasis } from './types';
import type { Verdict } from './verdict';

export interface ReplayOptions {
  /** Null judges each run by its own. */
  policy: StoredPolicy | null;
  edits?: PolicyEdit[];
  mode?: Mode;
  /** Judges commands with their real folder, for callers that use the text of the verdicts. */
  keepsFolders?: boolean;
}

/** One distinct call in one setting. */
export interface JudgedCall {
  key: number;
  call: RecordedCall;
  /** The target as judged: with the run's folder, or `SOME_PROJECT` where that makes no difference. */
  target: string;
  setting: CallSetting;
  rules: RuleSet;
  verdict: Verdict;
}

interface PolicyMemo {
  rules: RuleSet;
  hasPathRules: boolean;
  /** By setting, and then by key. */
  judged: Map<string, Map<number, JudgedCall>>;
  specialFolders: Map<string, boolean>;
}

export type Visitor = (judged: JudgedCall, run: RecordedRun, step: number, result: CallResult) => void;

/** Matches a target that may refer to a path outside the run's folder. */
const LEAVES_FOLDER = /\.\.|~|\$HOME|\\|(?:^|[\s"'=<>])(?:[a-zA-Z]:|\/(?!\uE000|dev\/null))/;

export class Replay {
  readonly runs: RecordedRun[];

  constructor(
    private readonly history: History,
    private readonly options: ReplayOptions,
    private readonly ruleSets = new Map<Policy, PolicyMemo>(),
    private readonly boundCalls = new Map<number, 'always' | 'by-text' | 'never'>(),
  ) {
    this.runs = history.runs.filter(({ isClaude }) => isClaude);
  }

  /** The same runs, judged with other options. */
  changed(options: Partial<ReplayOptions>): Replay {
    return new Replay(this.history, { ...this.options, ...options });
  }

  /** Other runs, judged alike. What has been judged is not judged again. */
  over(runs: RecordedRun[]): Replay {
    return new Replay({ ...this.history, runs }, this.options, this.ruleSets, this.boundCalls);
  }

  hasNamedPolicy(): boolean {
    return this.options.policy !== null;
  }

  countRuns(counts: (run: RecordedRun) => boolean, runs = this.runs): number {
    return sumOf(runs, (run) => (counts(run) ? (run.standsFor ?? 1) : 0));
  }

  /** `task` names the pass for whoever waits for it. */
  forEach(visit: Visitor, task = 'Replaying runs'): void {
    visitWithProgress(task, this.runs, (run) => {
      const judge = this.makeJudge(run);
      forEachCall(run.calls, (key, step, result) => visit(judge(key), run, step, result));
    });
  }

  makeJudge(run: RecordedRun): (key: number) => JudgedCall {
    const { rules, judged, specialFolders, hasPathRules } = this.getRuleSet(this.getPolicy(run));
    const mode = this.getMode(run);
    const readsText = this.options.keepsFolders || hasPathRules;
    const folder = run.cwd;
    const isSpecial =
      folder === null || getOrAdd(specialFolders, folder, () => treatsSpecially(rules, normalisePath(folder)));
    const settingFor = (cwd: string | null) => ({
      setting: { cwd, mode, home: cwd === SOME_PROJECT ? SOME_HOME : null },
      known: getOrAdd(judged, `${mode} ${cwd}`, () => new Map()),
    });
    const shared = settingFor(SOME_PROJECT);
    let own: typeof shared | undefined;
    return (key) => {
      const binding = this.getFolderBinding(key);
      const isBound = isSpecial || binding === 'always' || (binding === 'by-text' && readsText);
      if (isBound) own ??= settingFor(run.cwd);
      const { setting, known } = (isBound && own) || shared;
      const found = known.get(key);
      if (found) return found;
      const call = this.history.callOf(key);
      const target = withFolder(call.target, setting.cwd);
      const made = { key, call, target, setting, rules, verdict: decide(rules, { tool: call.tool, target }, setting) };
      known.set(key, made);
      return made;
    };
  }

  getRules(run: RecordedRun): RuleSet {
    return this.getRuleSet(this.getPolicy(run)).rules;
  }

  /** The policies in force, after the edits. */
  policies(): RuleSet[] {
    return this.basePolicies().map((policy) => this.getRuleSet(policy).rules);
  }

  /** Their rules together, before the edits. */
  merged(): Policy {
    return mergePolicies(this.basePolicies());
  }

  /** What the named policy's files say besides their rules. */
  notes(): StoredPolicy['notes'] {
    return this.options.policy?.notes;
  }

  basis(): ReplayBasis {
    const { runs, options } = this;
    return {
      policy: options.policy?.name ?? RECORDED_POLICY,
      runs: this.countRuns(() => true),
      passingRuns: this.countRuns(didNotFail),
      ungradedRuns: this.countRuns((run) => didNotFail(run) && run.status !== 'passed'),
      runsWithoutPolicy: options.policy ? 0 : this.countRuns(({ policy }) => !policy),
      otherAgentRuns: this.countRuns(({ isClaude }) => !isClaude, this.history.runs),
      modes: distinct(runs.map((run) => this.getMode(run))).sort(),
    };
  }

  private getPolicy(run: RecordedRun): Policy {
    return this.options.policy?.permissions ?? run.policy ?? NO_RULES;
  }

  private basePolicies(): Policy[] {
    const { policy } = this.options;
    return policy ? [policy.permissions] : distinct(this.runs.map((run) => run.policy ?? NO_RULES));
  }

  /** A named policy's mode is the one the user intends, so it outranks the mode that the run recorded. */
  getMode(run: RecordedRun): string {
    const { mode, policy } = this.options;
    return mode ?? policy?.permissions.defaultMode ?? run.mode ?? run.policy?.defaultMode ?? 'default';
  }

  private getRuleSet(policy: Policy) {
    return getOrAdd(this.ruleSets, policy, () => {
      const rules = new RuleSet(applyEdits(policy, this.options.edits ?? []));
      return { rules, hasPathRules: namesPaths(rules), judged: new Map(), specialFolders: new Map() };
    });
  }

  /** Whether a call's verdict can differ between folders that the policy treats alike. */
  private getFolderBinding(key: number) {
    const known = this.boundCalls.get(key);
    if (known) return known;
    const { tool, target } = this.history.callOf(key);
    const namesFolder = tool === 'Bash' && target.includes(SOME_PROJECT);
    const binding = tool !== 'WebFetch' && LEAVES_FOLDER.test(target) ? 'always' : namesFolder ? 'by-text' : 'never';
    this.boundCalls.set(key, binding);
    return binding;
  }
}

export const didNotFail = ({ status }: RecordedRun): boolean => status !== 'failed';

/** A command rule could match part of a folder's name if it holds a slash or text after a wildcard. */
const namesPaths = ({ rules }: RuleSet): boolean =>
  rules.some(({ tool, content }) => tool === 'Bash' && /\/|\*./.test(content ?? ''));

/** Whether the policy treats this folder differently from an arbitrary one. */
function treatsSpecially(rules: RuleSet, cwd: string): boolean {
  const place: Place = { cwd, home: inferHome(cwd) ?? SOME_HOME, anchor: cwd };
  const fixed = rules.rules.flatMap((rule) => {
    if ((rule.tool !== 'Read' && rule.tool !== 'Edit') || !/^!?[~/]\//.test(rule.content ?? '')) return [];
    const { root, pattern } = pathPattern(rule);
    return [normalisePath((root === 'home' ? place.home : '') + pattern.replace(/[^/]*[*?[\\].*/s, ''))];
  });
  const overlaps = (folder: string) => isUnder(folder, cwd.toLowerCase()) || isUnder(cwd.toLowerCase(), folder);
  return (
    cwd === '/' ||
    isProtected(cwd) ||
    [...fixed, ...rules.additionalDirectories(place)].some((folder) => overlaps(folder.toLowerCase()))
  );
}
