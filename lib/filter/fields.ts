import { FAULTS, KINDS, SIGNALS } from '../model/cause';
import { PRACTICES } from '../model/practices';
import { VERDICTS } from '../model/result';
import { REVIEW_STATES } from '../model/review';
import { ENDINGS, STATUSES } from '../model/run';
import { REFUSERS } from '../model/step';

const FEATURES = [
  'error',
  ...SIGNALS,
  'violation',
  'note',
  'override',
  'subagent',
  'result',
  'run',
  'unpriced',
  'unknown-cost',
] as const;
export type Feature = (typeof FEATURES)[number];

/** Fields that are matched against names. Those with `values` take no others. */
export const NAME_FIELDS = {
  status: { help: 'failed, passed, or how an ungraded run stands', values: [...STATUSES, 'errored'] },
  verdict: { help: "the grader's word", values: VERDICTS },
  ending: { help: 'how the run ended', values: ENDINGS },
  has: { help: 'something that happened in the run', values: FEATURES },
  refused: { help: 'who refused one of its calls', values: REFUSERS },
  fault: { help: 'whose fault the failure is', values: FAULTS },
  kind: { help: 'failed for a cause of this kind', values: KINDS.map(({ kind }) => kind) },
  cause: { help: 'failed for this cause, by the id of its group or of a group that it was in' },
  group: { help: 'is in this group of failures today' },
  sign: { help: "shows a group's sign, whether or not it failed for it" },
  review: { help: 'what a person made of its cause; none is a failure not yet reviewed', values: REVIEW_STATES },
  moved_from: { help: 'a person moved it out of this group or kind' },
  broke: { help: 'broke this contract' },
  contract: { help: 'how a contract stands: contract:maxCalls=held, =broken, =attempted or =unchecked' },
  meta: { help: "the case's metadata: meta:severity=high" },
  model: { help: 'the model under test' },
  uses: { help: "any model that it spent tokens on, a subagent's too" },
  suite: { help: 'a named set of cases' },
  case: { help: 'one task' },
  variant: { help: 'the prompt, agent or setting compared' },
  batch: { help: 'a night or a commit; also latest and previous' },
  project: { help: "the run's folder, or its suite" },
  tool: { help: 'called this tool' },
  error: { help: 'this tool ran and failed' },
  denied: { help: 'this tool was refused' },
  ran: { help: 'this tool ran without an error' },
  unanswered: { help: 'a call to this tool has no result' },
  offered: { help: 'this tool was on offer' },
  command: { help: 'ran this shell program, such as git or "git push"' },
  user_tool: { help: 'had the simulated user run this tool' },
  did: { help: 'a way of working, such as did:test-last', values: Object.keys(PRACTICES) },
  missed: { help: 'failed, and missed this check' },
  mode: { help: 'the permission mode' },
  tag: { help: 'a tag given on import, or put on the run or one of its steps' },
  model_label: { help: 'a label that a model put on the run or one of its steps' },
  scan: { help: 'the label that a model gave in spoor scan: scan:tested=no' },
  source: { help: "a source's id" },
  store: { help: 'in a warehouse, the store that pushed it' },
  id: { help: "Spoor's id for a run, or its file's" },
} as const satisfies Record<string, { help: string; values?: readonly string[] }>;

export const NUMBER_FIELDS = {
  cost: { help: 'US dollars: cost>0.5' },
  duration: { help: 'with a unit (ms, s, m, h): duration>2m' },
  tokens: { help: 'of all kinds: tokens>100k' },
  calls: { help: 'tool calls: calls>=20' },
  steps: { help: 'steps of all kinds: steps>100' },
  errors: { help: 'tool errors: errors>3' },
  score: { help: "the grader's score: score<0.5" },
  trial: { help: 'the repeat of a case: trial:1' },
} as const;

export const TIME_FIELDS = {
  after: { help: 'active on or after a date, or within a span: after:2026-12-01, after:7d' },
  before: { help: 'started before a date' },
} as const;

/** What `spent:` can ask for. `cache` is prompt tokens whose share from the cache is known. */
export const SPEND_KINDS = ['cost', 'tokens', 'input', 'output', 'cache-read', 'cache-write', 'cache'] as const;
export type SpendKind = (typeof SPEND_KINDS)[number];

export type NameField = keyof typeof NAME_FIELDS;
export type NumberField = keyof typeof NUMBER_FIELDS;
export type TimeField = keyof typeof TIME_FIELDS;

export const ALL_FIELDS: Record<string, { help: string; values?: readonly string[] }> = {
  ...NAME_FIELDS,
  ...NUMBER_FIELDS,
  ...TIME_FIELDS,
  took: { help: 'a call to a tool or to the model took this long: took:Bash:2s-5s, took:model:1m-' },
  spent: { help: 'spent in a period, or on a model: spent:cost:2026-12-01, spent:output@haiku-4-5' },
  shared: { help: 'another filter has a verdict on the same case: shared:"model:a"' },
  paired: { help: 'another filter has a run of the same case: paired:"model:a status:passed"' },
};

export const isFieldOf = <T extends object>(fields: T, name: string): name is string & keyof T =>
  Object.hasOwn(fields, name);
