import type { ShellCommand, ToolStep } from '../../model/step';
import { getOrAdd, memoize } from '../collections';
import { isAbsolute, splitPath } from '../paths';
import { expandCommands, operands } from './commands';
import { listWriteTargets } from './targets';

type Writer = Pick<ToolStep, 'toolKind' | 'path' | 'otherPaths' | 'commands'>;

const isDevice = (path: string) => /^(?:\/dev\/(?:null|stdout|stderr|tty|fd\/\d+)|nul|-|>\(.*)$/is.test(path);

/** It does not start from the current folder: it is absolute, on a drive, or opens with `~`, a variable or a substitution. */
export const isAnchored = (path: string): boolean => /^(?:[\\/~$`]|[a-z]:)/i.test(path);

export const joinPath = (folder: string, path: string): string =>
  folder === '' || path === '' || isAnchored(path) ? path : `${folder}/${path}`;

interface Shell {
  folder: string;
  /** What `popd` returns to. */
  pushed: string[];
  /** The redirections of a subshell's first command. */
  opened: string[];
}

/** The files that a shell line changes, and the folder that it ends in, both relative to the one it began in. */
export function followShell(commands: ShellCommand[]): { paths: string[]; folder: string } {
  const paths: string[] = [];
  const shells = new Map<string, Shell>();
  // A subshell starts where its parent is, and its `cd` ends with it.
  const getShell = (subshells: number[], opened: string[] = []): Shell =>
    getOrAdd(shells, subshells.join(), () => ({
      folder: subshells.length ? getShell(subshells.slice(0, -1)).folder : '',
      pushed: [],
      opened: subshells.length ? opened : [],
    }));
  let before = '';
  for (const command of expandCommands(commands)) {
    const { program, args, redirects, subshells = [] } = command;
    // Each command of `(cd a && make) > log` lists the log, which was opened before the first.
    const opened = shells.get(subshells.join())?.opened ?? [];
    const shell = getShell(subshells, redirects);
    const { folder } = shell;
    const place = (path: string) => joinPath(folder, path.replace(/^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=\/|$)/, '.'));
    for (const path of [...redirects.filter((one) => !opened.includes(one)), ...listWriteTargets(command)])
      if (!isDevice(path)) paths.push(place(path));
    if (program === 'popd') shell.folder = shell.pushed.pop() ?? '';
    else if (program === 'cd' || program === 'pushd') {
      shell.folder = args[0] === '-' ? before : place(operands(args)[0] ?? '~');
      before = folder;
      if (program === 'pushd') shell.pushed.push(folder);
    }
  }
  return { paths, folder: getShell([]).folder };
}

const listShellWrites = memoize((commands: ShellCommand[]) => followShell(commands).paths);

/** The files that a call changes, or would have changed, as written: absolute, or relative to the run's folder. */
export function writtenPaths(step: Writer): readonly string[] {
  if (step.toolKind !== 'edit') return step.commands ? listShellWrites(step.commands) : [];
  // An edit tool expands no variable, so `$id.tsx` and `~$draft.docx` are plain names.
  return [...(step.path === undefined ? [] : [step.path]), ...(step.otherPaths ?? [])].map((path) =>
    /^(?:\$(?!\{?HOME\b)|`|~[^\\/]+$)/.test(path) ? `./${path}` : path,
  );
}

const HOME = /^(?:\/home\/[^/]+|\/Users\/[^/]+|\/root|[a-z]:[\\/]Users[\\/][^\\/]+)(?=[\\/]|$)/i;

/** A path as its root and its segments. Without a root, `..` that climbs above the start is kept. */
function locate(written: string, cwd: string | null): string[] {
  const home = HOME.exec(cwd ?? '')?.[0] ?? '~';
  let path = joinPath(cwd ?? '', written).replace(/^(?:~|\$HOME|\$\{HOME\})(?=[\\/]|$)/, () => home);
  // Other names of the same folders: macOS links these three, and Windows has a prefix for long paths.
  path = path.replace(/^\/private(?=\/(?:tmp|var|etc)(?:\/|$))|^\\\\\?\\(?=[a-z]:)/i, '');
  // Git Bash writes C:\ as /c/.
  if (/^[a-z]:/i.test(cwd ?? '')) path = path.replace(/^\/([a-z])(?=\/|$)/i, '$1:/');
  const parts = splitPath(/^(?:[a-z]:|\\\\)/i.test(path) ? path.toLowerCase() : path);
  const root = /^[\\/]/.test(path) ? '/' : isAnchored(path) ? (parts.shift() ?? '') : '.';
  const kept: string[] = [];
  for (const part of parts) {
    if (part !== '..') kept.push(part);
    else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (!isAbsolute(path)) kept.push(part);
  }
  return [root, ...kept];
}

/** Compares by segment, after resolving `..`. Relative paths and folders start from `cwd`. An empty path is outside. */
export function isWithin(path: string, folder: string, cwd: string | null): boolean {
  if (path.trim() === '') return false;
  const inner = locate(path, cwd);
  const outer = locate(folder, cwd);
  return outer.every((part, i) => part === inner[i]) && inner[outer.length] !== '..';
}
