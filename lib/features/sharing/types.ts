// What an export is written from.
import type { Note } from '../../model/notes';
import type { FragmentOrigin, GradeOrigin } from '../../model/origin';
import type { Grade } from '../../model/result';
import type { ModelCall, RunFragment, Thread } from '../../model/run';
import type { Body, Step } from '../../model/step';
import type { Tokens } from '../../model/tokens';
import type { ResultSummary, RunSummary } from '../runs/types';

export const EXPORT_FORMATS = ['jsonl', 'csv', 'atif', 'parquet'] as const;

export interface FullStep {
  step: Step;
  input: Body | null;
  output: Body | null;
}

export interface CopiedFragment extends Omit<RunFragment, 'steps'> {
  origin: FragmentOrigin;
  steps: FullStep[];
}

export type CopiedGrade = Omit<Grade, 'line'> & { origin: GradeOrigin };

/** `verdictBy` is the name on a person's verdict. */
export type RunLine = RunSummary & { grader: string | null; verdictBy: string | null; notes: Note[] };

export type ResultLine = Omit<ResultSummary, 'output' | 'runId'> &
  Pick<RunLine, 'status' | 'tags' | 'startedAt' | 'costIsPartial' | 'verdictBy'> & { tokens: Tokens };

/** A run with its fragments merged. */
export interface WholeRun extends Pick<RunFragment, 'agent' | 'agentVersion' | 'cwd' | 'offeredTools'> {
  line: RunLine;
  /** Its own id, where that is unique. */
  sessionId: string | null;
  threads: Thread[];
  steps: FullStep[];
  calls: ModelCall[];
  /** Model calls that are already counted in an earlier run. */
  repeatedCalls: string[];
}
