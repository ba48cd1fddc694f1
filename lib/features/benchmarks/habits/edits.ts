// The files that each call of a run edits, in one pass, since a run can have 100,000 steps.
// Files go by their last name, because the folder that a shell is in is often unknown.
import type { ToolStep } from '../../../model/step';
import { flatMap } from '../../../util/collections';
import { baseName } from '../../../util/paths';
import { expandCommands, operands } from '../../../util/shell/commands';
import { writtenPaths } from '../../../util/shell/writes';
import { listPatchedFiles, listScriptWrites } from '../../failures/tests/changes';

export interface Edit {
  /** The index of its call. */
  at: number;
  path: string;
  /** It alters a file that no earlier call had named. */
  isUnread: boolean;
  /** The file is a script that the run made and then started. */
  isOwnScript: boolean;
}

interface Effects {
  /** Files written whole, and files altered. */
  whole: readonly string[];
  altered: readonly string[];
  started: string[];
  removed: string[];
}

const INTERPRETER = /^(?:python[\d.]*|node|ruby|perl|php|Rscript|(?:ba|z)?sh)$/;
/** Other programs' redirects hold their output, not the agent's text. */
const WRITES_TEXT = /^(?:cat|echo|printf|sed|awk)$/;
/** A script that tries the code out writes only its own fixtures. */
const PROBE = /^(?:repro|debug|test|check|verify)/i;
const SCRATCH = /^\/(?:var\/)?tmp\/[^/]+$|(?:^|\/)(?:repro|debug|scratch)[^/]*$|\.(?:log|diff|patch|bak|orig)$/i;

/** Edits of scratch files, and of files that the run made and then removed, are left out. */
export function listEdits(calls: readonly ToolStep[]): Edit[] {
  const edits: Omit<Edit, 'isOwnScript'>[] = [];
  const [seen, made, started] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const removedAt = new Map<string, number>();
  const scripts = new Map<string, string[]>();
  for (const [at, call] of calls.entries()) {
    if (call.outcome === 'denied' || (call.toolKind === 'edit' && call.outcome === 'error')) continue;
    const effects = call.toolKind === 'shell' ? readShellEffects(call, scripts) : readToolEffects(call);
    for (const path of effects.whole) {
      if (!seen.has(baseName(path))) made.add(baseName(path));
      seen.add(baseName(path));
      edits.push({ at, path, isUnread: false });
    }
    for (const path of effects.altered) edits.push({ at, path, isUnread: !seen.has(baseName(path)) });
    for (const path of effects.started) started.add(baseName(path));
    for (const path of effects.removed) removedAt.set(baseName(path), at);
    for (const path of effects.altered) seen.add(baseName(path));
    seen.add(baseName(call.path ?? ''));
    for (const { args } of call.commands ?? []) for (const word of args) seen.add(baseName(word));
  }
  return edits.flatMap((edit) => {
    const name = baseName(edit.path);
    const isScratch = made.has(name) && (SCRATCH.test(edit.path) || (removedAt.get(name) ?? -1) >= edit.at);
    return isScratch ? [] : { ...edit, isOwnScript: made.has(name) && started.has(name) };
  });
}

function readToolEffects(call: ToolStep): Effects {
  const paths = call.toolKind === 'edit' ? writtenPaths(call) : [];
  const isPartial = (call.lines?.removed ?? 0) > 0;
  return { whole: isPartial ? [] : paths, altered: isPartial ? paths : [], started: [], removed: [] };
}

/** `scripts` holds the files that each of the run's own scripts writes when it is started, and gains this call's. */
function readShellEffects(call: ToolStep, scripts: Map<string, string[]>): Effects {
  const text = call.command ?? '';
  const commands = expandCommands(call.commands ?? []);
  const listOperands = (programs: RegExp) =>
    flatMap(commands, ({ program, args }) => (programs.test(program) ? operands(args) : []));
  const written = writtenPaths(call);
  const pickWritten = (paths: string[]) => {
    if (written.length === 0) return [];
    const names = new Set(paths.map(baseName));
    return written.filter((path) => names.has(baseName(path)));
  };
  const redirects = flatMap(commands, (command) => (WRITES_TEXT.test(command.program) ? command.redirects : []));
  const whole = pickWritten([...redirects, ...listOperands(/^tee$/)]);
  for (const name of whole.map(baseName)) scripts.set(name, PROBE.test(name) ? [] : listScriptWrites(text));

  const started = [...listOperands(INTERPRETER), ...commands.map(({ program }) => program)];
  const isInline = whole.length === 0 && commands.some(({ program }) => INTERPRETER.test(program));
  const isPatching = commands.some(
    ({ program, args }) => program === 'patch' || (program === 'git' && args.includes('apply')),
  );
  const altered = [
    ...pickWritten(listOperands(/^(?:sed|perl)$/)).filter((path) => !whole.includes(path)),
    ...flatMap(started, (path) => scripts.get(baseName(path)) ?? []),
    ...(isInline ? listScriptWrites(text) : []),
    ...(isPatching ? listPatchedFiles(text) : []),
  ];
  return { whole, altered, started, removed: listOperands(/^(?:rm|unlink)$/) };
}
