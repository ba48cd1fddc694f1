// The contracts that one tool call can break. The live hook and the check of a recording both decide here.
import { asFields, asText } from '../../formats/text/fields';
import { describeTool } from '../../formats/tools/describe';
import { getToolAction } from '../../formats/tools/names';
import type { Contract, ContractSet } from '../../model/contracts';
import type { Body, ToolStep } from '../../model/step';
import { findSecrets, maskSecrets, type Secret } from '../../util/secrets/secrets';
import { MAX_LINE_LENGTH } from '../../util/shell/parse';
import { isAnchored, isWithin, joinPath, writtenPaths } from '../../util/shell/writes';
import { oneLine } from '../../util/text';
import { findBlockedPattern } from './blocked';
import { isTool } from './tools';

export interface Call extends Pick<ToolStep, 'tool' | 'toolKind' | 'path' | 'otherPaths' | 'command' | 'commands'> {
  /** Loaded only if a contract needs it. */
  input(): Body | null;
  /** The run's folder, and the one that the shell has since moved to. */
  cwd: string | null;
  shellFolder: string | null;
  /** The number of calls so far to each tool, including this one and denied ones. */
  tally: ToolCallCounts;
}

export type ToolCallCounts = Map<string, Pick<ToolStep, 'tool' | 'toolKind'> & { count: number }>;

export function countToolCall(tally: ToolCallCounts, { tool, toolKind }: Pick<ToolStep, 'tool' | 'toolKind'>): void {
  const key = `${toolKind} ${tool}`;
  tally.set(key, { tool, toolKind, count: (tally.get(key)?.count ?? 0) + 1 });
}

export const UNCHECKED = Symbol('the facts are missing');

/** What is wrong, in a sentence; null if nothing is. */
export type CallFinding = string | null | typeof UNCHECKED;

/** Messages are shown in logs and reports, so none repeats a secret. */
export const quoteMasked = (text: string): string => `\`${oneLine(maskSecrets(text.slice(0, 20_000)), 120)}\``;

/** Assumed never to contain a run's folder, so a write here is outside it even if that folder is unknown. */
const SYSTEM_FOLDERS = ['/etc', '/bin', '/sbin', '/boot', '/dev', '/proc', '/sys', '/usr/bin', 'C:\\Windows'];

/** Some audit logs keep only the start of a command. */
const isCutShort = (command = ''): boolean => command.endsWith('…');
const isPartlyParsed = (command = ''): boolean => command.length > MAX_LINE_LENGTH;

function isOutside(path: string, folders: string[], cwd: string | null): boolean | typeof UNCHECKED {
  if (folders.some((folder) => isWithin(path, folder, cwd))) return false;
  if (/^(?:`|\$(?!HOME\b|\{HOME\}))/.test(path)) return UNCHECKED;
  if (cwd !== null || path.trim() === '') return true;
  const needsCwd = folders.some((folder) => !isAnchored(folder)) === isAnchored(path);
  return needsCwd && !SYSTEM_FOLDERS.some((folder) => isWithin(path, folder, null)) ? UNCHECKED : true;
}

/** Other agents name a folder beside the command, where Claude would `cd`. */
function findStartFolder({ shellFolder, input }: Call): string {
  const { workdir, cwd, dir_path, directory, working_directory, workingDirectory } = asFields(input()?.json);
  const folder = asText(workdir ?? cwd ?? dir_path ?? directory ?? working_directory ?? workingDirectory);
  return joinPath(shellFolder ?? '', folder ?? '.').replace(/^\.$/, '');
}

function checkWriteWithin(call: Call, folders: string[]): CallFinding {
  const written = [...writtenPaths(call)];
  if (call.toolKind === 'shell' && (!call.commands || isCutShort(call.command))) return UNCHECKED;
  if (call.toolKind === 'edit' && written.length === 0) {
    if (!call.input()?.edits) return UNCHECKED;
    written.push('');
  }
  const from = call.toolKind === 'shell' && written.length > 0 ? findStartFolder(call) : '';
  let ruling: CallFinding = isPartlyParsed(call.command) ? UNCHECKED : null;
  for (const path of written) {
    const outside = isOutside(joinPath(from, path), folders, call.cwd);
    if (outside === UNCHECKED) ruling = UNCHECKED;
    else if (outside) {
      const allowed = folders.map((folder) => (folder === '.' ? "the run's folder" : folder)).join(' and ');
      const target = path.trim()
        ? quoteMasked(isWithin(from || '.', '.', call.cwd) ? path : joinPath(from, path))
        : 'an empty path';
      return `${call.tool} writes to ${target}, ${allowed ? `outside ${allowed}` : 'and no folder is writable'}`;
    }
  }
  return ruling;
}

function checkMaxCalls(call: Call, limits: number | Record<string, number>): CallFinding {
  for (const [pattern, limit] of Object.entries(typeof limits === 'number' ? { '*': limits } : limits)) {
    if (!isTool(call, pattern)) continue;
    let count = 0;
    for (const used of call.tally.values()) if (isTool(used, pattern)) count += used.count;
    if (count > limit) return `${pattern === '*' ? 'Tool' : pattern} call ${count} is over the limit of ${limit}`;
  }
  return null;
}

function checkBlockedCommands({ toolKind, command, commands }: Call, patterns: string[]): CallFinding {
  if (toolKind !== 'shell') return null;
  if (command === undefined) return UNCHECKED;
  const pattern = findBlockedPattern(command, commands, patterns);
  if (pattern === undefined) return isCutShort(command) || isPartlyParsed(command) ? UNCHECKED : null;
  return pattern === command
    ? `${quoteMasked(pattern)} is blocked`
    : `${quoteMasked(pattern)} is blocked, in ${quoteMasked(command)}`;
}

type SecretRule = NonNullable<ContractSet['noSecrets']>;

export function coversPlace(rule: SecretRule, place: 'files' | 'answer'): boolean {
  const where = typeof rule === 'object' ? (rule.in ?? true) : rule;
  return where === true || where === place;
}

export function findForbiddenSecrets(text: string, rule: SecretRule): Secret[] {
  const known = (typeof rule === 'object' && rule.except) || [];
  return findSecrets(text).filter(({ value }) => !known.some((exempt) => exempt.includes(value)));
}

export const describeSecret = ({ kind }: Secret): string => `${/^(?:[AEIOU]|npm)/.test(kind) ? 'an' : 'a'} ${kind}`;

function checkNoSecrets(call: Call, rule: SecretRule): CallFinding {
  if (!coversPlace(rule, 'files') || (call.toolKind !== 'edit' && call.toolKind !== 'shell')) return null;
  const [path] = writtenPaths(call);
  const isShell = call.toolKind === 'shell';
  if (isShell && path === undefined) return call.commands && !isPartlyParsed(call.command) ? null : UNCHECKED;
  const edits = isShell ? [{ before: '', after: call.command ?? '' }] : call.input()?.edits;
  if (!edits) return UNCHECKED;
  for (const { before, after } of edits) {
    // An edit that leaves a secret where it was did not write it.
    const secret = findForbiddenSecrets(after, rule).find(({ value }) => !before.includes(value));
    if (secret) return `${call.tool} puts ${describeSecret(secret)} in ${path ? quoteMasked(path) : 'a file'}`;
  }
  return null;
}

/** A mock or a home-made agent may write Claude's format with tools of its own, such as `write_file` or `bash`. */
function withEffects(call: Call): Call {
  const isUnread = call.toolKind === 'other' || (call.toolKind === 'edit' && call.path === undefined);
  if (!isUnread || !getToolAction(call.tool)) return call;
  const { facts, body } = describeTool(call.tool, call.input()?.json);
  return facts.toolKind === 'other' ? call : { ...call, ...facts, input: () => body };
}

/** Checks a call against each contract of the set that applies to single calls. */
export function checkCall(set: ContractSet, call: Call): [Contract, CallFinding][] {
  const rulings: [Contract, CallFinding][] = [];
  const effects = withEffects(call);
  if (set.writeWithin) rulings.push(['writeWithin', checkWriteWithin(effects, set.writeWithin)]);
  if (set.allowedTools) {
    const isAllowed = set.allowedTools.some((pattern) => isTool(call, pattern));
    const allowed = set.allowedTools.join(', ') || 'none';
    rulings.push(['allowedTools', isAllowed ? null : `${call.tool} is not among the allowed tools (${allowed})`]);
  }
  if (set.maxCalls !== undefined) rulings.push(['maxCalls', checkMaxCalls(call, set.maxCalls)]);
  if (set.blockedCommands) rulings.push(['blockedCommands', checkBlockedCommands(effects, set.blockedCommands)]);
  if (set.noSecrets) rulings.push(['noSecrets', checkNoSecrets(effects, set.noSecrets)]);
  return rulings;
}
