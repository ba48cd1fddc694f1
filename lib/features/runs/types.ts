// What queries return. Pages, the API and the command line all show these same values.

import type { Snippet } from '../../filter/search';
import type { Violation } from '../../model/contracts';
import type { ModelNote, Note } from '../../model/notes';
import type { Grade, GradeDetails, Verdict } from '../../model/result';
import type { Ending, ModelCall, Status } from '../../model/run';
import type { ScanLabel } from '../../model/scans';
import type { Body, EventStep, Refuser, Step, ToolStep } from '../../model/step';
import type { Tokens } from '../../model/tokens';
import type { Diagnosis } from '../failures/types';
import type { EvidenceView, LinkedEvidence } from './evidence/types';

export interface RunSummary {
  id: string;
  externalId: string | null;
  title: string;
  status: Status;
  verdict: Verdict | null;
  ending: Ending;
  /** A person set the verdict, in place of the grader's. */
  hasOwnVerdict: boolean;
  hasNote: boolean;
  /** For a failed run: its diagnosis. */
  reason: string | null;
  score: number | null;
  model: string | null;
  suite: string | null;
  case: string | null;
  variant: string | null;
  batch: string | null;
  trial: number | null;
  project: string | null;
  tags: string[];
  startedAt: string | null;
  durationMs: number | null;
  steps: number;
  modelCalls: number;
  toolCalls: number;
  toolErrors: number;
  deniedCalls: number;
  /** Tool calls in order, a letter each (`o`k, `e`rror, `d`enied, `u`nanswered); long runs show the worst per group. */
  strip: string;
  tokens: Tokens;
  tokensArePartial: boolean;
  costUsd: number | null;
  costIsEstimate: boolean;
  costIsPartial: boolean;
  snippet?: Snippet;
}

export interface RunPage {
  total: number;
  runs: RunSummary[];
  /** How many runs come before this page. */
  offset: number;
  /** Cursors for `after` and `before`. */
  next: string | null;
  previous: string | null;
}

export interface Facet {
  field: string;
  values: { value: string; count: number }[];
}

type ToolFacts = Pick<
  ToolStep,
  'tool' | 'toolKind' | 'outcome' | 'allowed' | 'allowedBy' | 'path' | 'lines' | 'errorLine'
>;

export interface StepView
  extends Pick<Step, 'id' | 'kind' | 'thread' | 'startedAt' | 'endedAt' | 'summary'>,
    Partial<ToolFacts & Pick<EventStep, 'event' | 'isError'>> {
  number: number;
  refusedBy?: Refuser;
  formerIds?: string[];
  /** Copied from an earlier run, and counted there. */
  repeated?: boolean;
}

export interface CallView
  extends Pick<ModelCall, 'thread' | 'model' | 'startedAt' | 'endedAt' | 'tokens' | 'outputIsFloor'> {
  /** The numbers of the first and last step that it produced. */
  steps: [number, number] | null;
}

export interface GradeView
  extends Pick<Grade, 'grader' | 'verdict' | 'score' | 'scores' | 'reason' | 'error' | 'costUsd'> {
  details: GradeDetails | null;
  /** The attempt's checks come from this grade. */
  hasChecks: boolean;
  /** Who set it, if it is a person's verdict with a name. */
  author?: string;
}

export interface RunDetail extends Omit<RunSummary, 'steps'> {
  cwd: string | null;
  agent: string | null;
  permissionMode: string | null;
  /** Where to look first in a failed run: the step of its diagnosis. */
  focusStep: string | null;
  diagnosis: Diagnosis | null;
  violations: Violation[];
  notes: Note[];
  modelNotes: ModelNote[];
  scanLabels: ScanLabel[];
  resultId: string | null;
  /** Another run of its case passed. */
  hasPassingTwin: boolean;
  /** Formats of one family share run ids. */
  family: string;
  signals: { signal: string; step: string }[];
  threads: { id: string; name: string; parentStep: string | null }[];
  steps: StepView[];
  calls: CallView[];
  grades: GradeView[];
  /** Whether token totals are as the file reports them, or the sum of the run's model calls. */
  tokensFrom: 'stated' | 'calls';
  /** Stated tokens that no model call explains. */
  unattributed: Tokens | null;
  sources: { id: string; name: string }[];
}

export type RunWithEvidence = RunDetail & LinkedEvidence;

/** A long run opens with only some of its `stepCount` steps, and no calls. */
export interface InitialRun extends RunDetail {
  stepCount: number;
  isMostlyTalk: boolean;
  /** Null for a long run too, since linking its checks reads every step. */
  evidence: EvidenceView | null;
}

export interface StepDetail {
  input: Body | null;
  output: Body | null;
}

export type StepBodies = (StepDetail & { step: string })[];

export interface RawRecord {
  source: string;
  line: number;
  text: string;
}

export interface Neighbours {
  /** From 1; null if the run does not match the filter. */
  position: number | null;
  total: number;
  previous: string | null;
  next: string | null;
}

export interface ResultSummary extends Pick<Grade, 'verdict' | 'grader' | 'score' | 'reason' | 'output' | 'latencyMs'> {
  id: string;
  suite: string;
  case: string;
  model: string;
  variant: string | null;
  batch: string;
  trial: number;
  costUsd: number | null;
  costIsEstimate: boolean;
  runId: string | null;
}

export interface ResultPage {
  total: number;
  results: ResultSummary[];
}
