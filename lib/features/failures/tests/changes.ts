// The files that a run changed, and the call that changed each.
import type { Evidence } from '../../../model/evidence';
import type { MergedStep } from '../../../model/run';
import type { Body, ToolStep } from '../../../model/step';
import { distinct } from '../../../util/collections';
import { baseName, isAbsolute, splitPath } from '../../../util/paths';
import { expandCommands, operands } from '../../../util/shell/commands';
import { writtenPaths } from '../../../util/shell/writes';
import type { Transcript } from '../attempt';

export type Call = MergedStep & ToolStep;

export interface Change {
  call: Call;
  path: string;
  /** `whole` writes the file anew, `part` alters one that was there, and `made` is a folder or a tool's product. */
  how: 'whole' | 'part' | 'made' | 'removed';
  /** False if the call was refused, or failed before it wrote. */
  isDone: boolean;
  /** The call's input, which holds what it wrote. */
  text: string;
}

const MAX_INPUT = 200_000;
const INTERPRETER = /^(?:python[\d.]*|node|ruby|perl|php|Rscript|(?:ba|z)?sh)$/;
const WRITE_CALL =
  /(?:\bopen\(\s*([^,()]{1,200}),\s*(?:mode ?= ?)?['"](?:[wa]|r\+)|\b(?:writeFileSync|writeFile|to_csv|to_parquet|to_json|savefig|savetxt|save)\(\s*([^,()]{1,200})|(\b\w{1,60}|['"][^'"\n]{1,200}['"])\)?\.write_(?:text|bytes)\()/g;
/** A script that tries the code out writes only its own fixtures. */
const PROBE = /^(?:repro|debug|test)/i;
const QUOTED_PATH = /['"]([\w./-]{1,200}\.\w{1,10})\\?['"]/;
const PATCHED = /^(?:\+\+\+ (?:b\/)?|\*\*\* (?:Update|Add) File: )(\S+)/gm;

/** A relative path matches any path that it ends, since the folder that it was written in is often unknown. */
export function isSamePath(a: string, b: string): boolean {
  const [one = [], other = []] = [a, b].map((path) => splitPath(path).filter((part) => part !== '..'));
  const [short, long, shortPath] = one.length <= other.length ? [one, other, a] : [other, one, b];
  if (short.length === 0 || (short.length < long.length && isAbsolute(shortPath))) return false;
  return short.every((part, at) => part === long[long.length - short.length + at]);
}

export const listPatches = ({ artifacts }: Evidence): string[] =>
  artifacts.flatMap(({ kind, text }) => (kind === 'patch' ? text : []));

export const listPatchedFiles = (patch: string): string[] =>
  distinct([...patch.matchAll(PATCHED)].map(([, path = '']) => path)).filter((path) => path !== '/dev/null');

/** The files that a program's source opens for writing, by name or through a variable. */
export function listScriptWrites(source: string): string[] {
  if (source.search(WRITE_CALL) < 0) return [];
  const targets = distinct(
    [...source.matchAll(WRITE_CALL)].map((found) => (found[1] ?? found[2] ?? found[3] ?? '').trim()),
  );
  return targets.slice(0, 20).flatMap((target) => {
    const value = /^\w+$/.test(target) ? new RegExp(`\\b${target} ?= ?(.*)`).exec(source)?.[1] : target;
    return QUOTED_PATH.exec(value ?? '')?.[1] ?? [];
  });
}

function textOfInput(body: Body | null): string {
  const { command, text, edits, json } = body ?? {};
  const written = command ?? edits?.map(({ after }) => after).join('\n') ?? text ?? JSON.stringify(json ?? '');
  return written.slice(0, MAX_INPUT);
}

function readEditChanges(call: Call, body: Body | null): Change[] {
  const how = body?.edits?.some(({ before }) => before) || body?.hunks?.length ? 'part' : 'whole';
  const isDone = call.outcome === 'ok' || call.outcome === 'unanswered';
  return writtenPaths(call).map((path) => ({ call, path, how, isDone, text: textOfInput(body) }));
}

function readShellChanges(call: Call, text: string, earlier: Change[]): Change[] {
  const commands = expandCommands(call.commands ?? []);
  const listOperands = (programs: RegExp) =>
    commands.flatMap(({ program, args }) => (programs.test(program) ? operands(args) : []));
  const isOk = call.outcome === 'ok' || call.outcome === 'unanswered';
  const make = (path: string, how: Change['how'], isDone = isOk): Change => ({ call, path, how, isDone, text });
  const isAmong = (paths: string[], path: string) => paths.some((one) => isSamePath(one, path));

  const [removed, altered] = [listOperands(/^(?:rm|rmdir|unlink)$/), listOperands(/^(?:sed|perl|ed)$/)];
  // These change a file's mode or bring back an older text, and write nothing of the agent's.
  const untouched = listOperands(/^(?:chmod|chown|git)$/);
  const redirected = commands.flatMap(({ redirects }) => redirects);
  // In `cat > a.py <<EOF … EOF; python a.py` the error is the last command's, and the file was written.
  const isPastError = call.outcome === 'error' && commands.filter(({ program }) => program !== 'cd').length > 1;
  const direct = writtenPaths(call).flatMap((path) => {
    if (isAmong(redirected, path))
      return make(path, text.includes(`>> ${path}`) ? 'part' : 'whole', isOk || isPastError);
    if (isAmong(untouched, path)) return [];
    if (isAmong(removed, path)) return make(path, 'removed');
    if (isAmong(listOperands(/^(?:mkdir|touch)$/), path)) return make(path, 'made');
    return isAmong(altered, path) ? make(path, 'part', isOk || isPastError) : make(path, 'whole');
  });
  const outputs = commands.flatMap(({ program, args }) =>
    /^(?:e?grep|rg|find|ps|ssh|set)$/.test(program)
      ? []
      : args.filter((_, at) => /^(?:-o|--?out(?:put)?)$/.test(args[at - 1] ?? '')),
  );

  // A script's writes happen when it runs, whether it stands in the line or in a file that the run wrote before.
  const started = [
    ...listOperands(INTERPRETER),
    ...(call.commands ?? []).map(({ program }) => program).filter((one) => one.includes('/')),
  ];
  const isPatching = commands.some(
    ({ program, args }) => /^(?:apply_?)?patch$/.test(program) || (program === 'git' && args.includes('apply')),
  );
  const sources = earlier.filter(
    ({ path, isDone }) =>
      isDone &&
      !PROBE.test(baseName(path)) &&
      (isAmong(started, path) || (isPatching && text.includes(baseName(path)))),
  );
  const isInline = commands.some(({ program }) => INTERPRETER.test(program));
  const scripts = [...(isInline || isPatching ? [text] : []), ...sources.slice(-3).map((source) => source.text)];
  const scripted = distinct(scripts.flatMap(isPatching ? listPatchedFiles : listScriptWrites));
  return [...direct, ...outputs.map((path) => make(path, 'made')), ...scripted.map((path) => make(path, 'part'))];
}

/** It put the agent's own text in a file. */
export const isAuthored = ({ isDone, how }: Change): boolean => isDone && (how === 'whole' || how === 'part');

const remembered = new WeakMap<Transcript, Change[]>();

/** In the order of the run. */
export function listChanges(transcript: Transcript | null): Change[] {
  if (!transcript) return [];
  const known = remembered.get(transcript);
  if (known) return known;
  const changes: Change[] = [];
  for (const call of transcript.run.steps) {
    if (call.kind !== 'tool') continue;
    if (call.toolKind === 'edit') changes.push(...readEditChanges(call, transcript.inputOf(call)));
    if (call.toolKind === 'shell')
      changes.push(
        ...readShellChanges(call, textOfInput(transcript.inputOf(call) ?? { command: call.command }), changes),
      );
  }
  remembered.set(transcript, changes);
  return changes;
}
