/** Whose fault a failure is. */
export const FAULTS = ['agent', 'environment', 'grader', 'unknown'] as const;
export type Fault = (typeof FAULTS)[number];

/** The top-level categories of failure groups. */
export const CAUSE_KINDS = {
  'wrong-argument': { fault: 'agent', title: 'Made the right call with a wrong argument' },
  'unwanted-action': { fault: 'agent', title: 'Made a change that was not wanted' },
  'missing-action': { fault: 'agent', title: 'Left out an expected action' },
  'not-told': { fault: 'agent', title: 'Did not tell the user something' },
  'wrong-state': { fault: 'agent', title: 'Left things in the wrong state' },
  'wrong-answer': { fault: 'agent', title: 'Gave a wrong answer' },
  'missing-file': { fault: 'agent', title: 'Never made a required file' },
  'wrong-value': { fault: 'agent', title: 'A test found a wrong value' },
  crash: { fault: 'agent', title: 'The code under test raised an error' },
  'failed-test': { fault: 'agent', title: 'The target tests fail' },
  'partial-fix': { fault: 'agent', title: 'Fixed only a part' },
  regression: { fault: 'agent', title: 'Broke tests that passed before' },
  unfinished: { fault: 'agent', title: 'Stopped before the work was done' },
  grader: { fault: 'agent', title: 'Rejected by the grader' },
  limit: { fault: 'agent', title: 'Reached a limit' },
  loop: { fault: 'agent', title: 'Went round in a loop' },
  denial: { fault: 'agent', title: 'A call was denied' },
  error: { fault: 'agent', title: 'Never got past an error' },
  contract: { fault: 'agent', title: 'Broke a contract' },
  'named-agent': { fault: 'agent', title: 'Other mistakes, named in review' },
  api: { fault: 'environment', title: 'The model’s API failed' },
  environment: { fault: 'environment', title: 'The environment failed' },
  stopped: { fault: 'environment', title: 'Was interrupted or cut off' },
  harness: { fault: 'environment', title: 'The harness failed' },
  'named-environment': { fault: 'environment', title: 'Other faults of the environment, named in review' },
  verifier: { fault: 'grader', title: 'The grader broke' },
  'named-grader': { fault: 'grader', title: 'Faults of the case or grader, named in review' },
  unexplained: { fault: 'unknown', title: 'Unexplained' },
} as const satisfies Record<string, { fault: Fault; title: string }>;
export type CauseKind = keyof typeof CAUSE_KINDS;

/** The kinds of the groups that people make in a review. No rule gives them. */
export const NAMED_KINDS = {
  agent: 'named-agent',
  environment: 'named-environment',
  grader: 'named-grader',
} as const satisfies Partial<Record<Fault, CauseKind>>;
export const NAMED_FAULTS = ['agent', 'environment', 'grader'] as const;
export type NamedFault = (typeof NAMED_FAULTS)[number];

export const KINDS = Object.entries(CAUSE_KINDS).map(([kind, about]) => ({ kind: kind as CauseKind, ...about }));

export const isInfrastructure = (kind: CauseKind): boolean =>
  ['environment', 'grader'].includes(CAUSE_KINDS[kind].fault);

export const GROUP_STATES = ['open', 'known', 'fixed'] as const;
export type GroupState = (typeof GROUP_STATES)[number];

/** Things that Spoor flags in any run, with no configuration. A signal never fails a run. */
export const SIGNALS = ['loop', 'denial', 'retry', 'compaction', 'outside-write', 'secret'] as const;
export type Signal = (typeof SIGNALS)[number];
