import type { Refuser, ToolKind } from './step';

export interface PermissionCell {
  /** Calls that ran without an error. */
  ran: number;
  errored: number;
  denied: number;
  unanswered: number;
  /** Runs known to have had the tool on offer. */
  offeredRuns: number;
  state: 'used' | 'unused' | 'not-offered' | 'unknown';
}

export interface PermissionMatrix {
  columns: { model: string | null; runs: number; runsListingTools: number }[];
  /** `cells` follows `columns`. A tool that was never called has no known kind. */
  rows: { tool: string; kind: ToolKind | null; cells: PermissionCell[] }[];
  refusals: { by: Refuser; calls: number }[];
}
