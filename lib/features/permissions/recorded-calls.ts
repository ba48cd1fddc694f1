// Calls in the form that the store keeps: each distinct one once, and for each run a packed list of which it made.

import type { Policy } from '../../model/policy';
import { type Outcome, REFUSERS, type Refuser, type ToolKind, type ToolStep } from '../../model/step';
import { distinct, isOneOf } from '../../util/collections';
import { isAbsolute, relativeTo } from '../../util/paths';
import { maskSecrets } from '../../util/secrets/secrets';
import { commandNames } from '../../util/shell/parse';
import { unwrapCommand } from '../../util/shell/wrappers';
import { oneLine } from '../../util/text';
import type { PlacedRun } from './callers';
import { canonicalTool, parseMcpName } from './facts';
import { parseHost } from './matchers';
import {
  globRoot,
  isProtected,
  isUnder,
  looksSecret,
  normalisePath,
  resolvePath,
  SOME_HOME,
  SOME_PROJECT,
} from './places';
import type { CallLocation, RunLabel } from './types';

export interface RecordedCall {
  /** Derived from content. */
  id: string;
  tool: string;
  /** The run's folder is replaced by `SOME_PROJECT`, so that runs in temporary folders share their calls. */
  target: string;
  uses: string[];
}

export interface RecordedRun extends Omit<RunLabel, 'startedAt'>, PlacedRun {
  startedAt: number | null;
  sortAt: number;
  cwd: string | null;
  mode: string | null;
  isClaude: boolean;
  policyId: number | null;
  policy: Policy | null;
  calls: Buffer;
  /** How many runs like it it is counted as, if not one. */
  standsFor?: number;
}

/** The chosen runs, newest first. */
export interface History {
  runs: RecordedRun[];
  callOf(key: number): RecordedCall;
}

/** How a call ended, or who refused it. Stored by position, so new values go at the end. */
const RESULTS = ['ok', 'error', 'unanswered', ...REFUSERS] as const;
export type CallResult = (typeof RESULTS)[number];

export const isRefusal = (result: CallResult): result is Refuser => isOneOf(REFUSERS, result);
export const toOutcome = (result: CallResult): Outcome => (isRefusal(result) ? 'denied' : result);

const ENTRY_BYTES = 8;
const RESULT_BITS = 4;

export function packCalls(calls: (ToolStep & { number: number })[], keyAt: (index: number) => number): Buffer {
  const packed = Buffer.allocUnsafe(calls.length * ENTRY_BYTES);
  for (const [index, call] of calls.entries()) {
    const result = RESULTS.indexOf(call.outcome === 'denied' ? (call.refusedBy ?? 'unknown') : call.outcome);
    packed.writeUInt32LE(keyAt(index), index * ENTRY_BYTES);
    packed.writeInt32LE((call.number << RESULT_BITS) | result, index * ENTRY_BYTES + 4);
  }
  return packed;
}

export function forEachCall(packed: Buffer, visit: (key: number, step: number, result: CallResult) => void): void {
  for (let at = 0; at < packed.length; at += ENTRY_BYTES) {
    const rest = packed.readInt32LE(at + 4);
    visit(packed.readUInt32LE(at), rest >> RESULT_BITS, RESULTS[rest & ((1 << RESULT_BITS) - 1)] ?? 'unknown');
  }
}

/** A run's folder as its calls spell it; null if it is not recorded or is the root folder. */
export const toRunFolder = (cwd: string | null): string | null =>
  (cwd && isAbsolute(cwd) && cwd.replace(/[\\/]+$/, '')) || null;

export function getCallTarget(step: ToolStep, folder: string | null): string {
  if (step.toolKind === 'web') return step.url ?? '';
  if (step.toolKind === 'delegate') return step.delegate?.type ?? '';
  const path = step.otherPaths ? [step.path, ...step.otherPaths].join('\n') : (step.path ?? '');
  // A Glob's summary is its pattern, then " in " and its folder.
  const text = step.command ?? (step.tool === 'Glob' ? globRoot(path, step.summary.split(' in ')[0] ?? '') : path);
  if (!folder || !text.includes(folder)) return text;
  return text.split(folder).reduce((done, rest) => {
    const isWhole = !/[\w.~/-]/.test(done.slice(-1)) && /^(?:$|[\\/\s"';&|)])/.test(rest);
    return done + (isWhole ? SOME_PROJECT : folder) + rest;
  });
}

export const withFolder = (target: string, cwd: string | null): string =>
  target.replaceAll(SOME_PROJECT, () => toRunFolder(cwd) ?? SOME_PROJECT);

export function locateCall({ tool, target }: RecordedCall, run: RecordedRun, step: number): CallLocation {
  const text = relativeTo(toRunFolder(run.cwd), withFolder(target, run.cwd));
  return { tool, text: oneLine(maskSecrets(text.slice(0, 2000)), 300), runId: run.id, step };
}

const FILE_KINDS: ToolKind[] = ['read', 'edit', 'search'];

/** The rows under its tool that a call counts in. */
export function listUses(step: ToolStep, target: string, cwd: string | null): string[] {
  const mcp = parseMcpName(step.tool);
  if (mcp) return [mcp.name ?? mcp.server];
  if (step.toolKind === 'shell') {
    const names = (step.commands ?? []).flatMap(({ program, args }) => {
      const [inner = program, ...rest] = unwrapCommand([program, ...args]);
      return commandNames({ program: inner, args: rest, redirects: [] }).slice(-1);
    });
    return names.length ? distinct(names.map((name) => oneLine(name, 60))) : ['(no program)'];
  }
  if (step.toolKind === 'web') return [parseHost(target) ?? '(no address)'];
  if (step.toolKind === 'delegate') return [oneLine(target, 60) || '(default type)'];
  if (!FILE_KINDS.includes(step.toolKind)) return [];
  return target || step.toolKind === 'search'
    ? distinct(target.split('\n').map((path) => classifyPath(path, cwd)))
    : ['place unknown'];
}

function classifyPath(target: string, cwd: string | null): string {
  const path = resolvePath(target, { cwd: SOME_PROJECT, home: SOME_HOME });
  if (looksSecret(path)) return 'secret-looking';
  if (isProtected(path)) return 'protected';
  if (isUnder(SOME_PROJECT, path) || (cwd && isUnder(normalisePath(cwd), path))) return 'in the project';
  return cwd || !isAbsolute(target) ? 'outside the project' : 'place unknown';
}

/** A tool's row in the matrix. The tools of an MCP server share one. */
export function toMatrixRow(tool: string): string {
  const mcp = parseMcpName(tool);
  return mcp ? `mcp__${mcp.server}` : canonicalTool(tool);
}
