import { isAbsolute, segments } from '../model/paths';
import type { ShellCommand, ToolStep } from '../model/step';
import { operands, withStarted } from './commands';

type Writer = Pick<ToolStep, 'toolKind' | 'path' | 'otherPaths' | 'commands'>;

function optionValues(args: string[], short: string, long: string): string[] {
  return args.flatMap((arg, i) => {
    if (arg.startsWith(`${long}=`)) return [arg.slice(long.length + 1)];
    return arg === short || arg === long ? args.slice(i + 1, i + 2) : [];
  });
}

function targetsOf({ program, args }: ShellCommand): string[] {
  switch (program) {
    case 'tee':
    case 'rm':
    case 'rmdir':
      return operands(args);
    case 'touch':
    case 'mkdir':
    case 'truncate':
      return operands(args, ['-m', '-d', '-t', '-r', '-s']);
    // A move changes the folder that it takes from too.
    case 'mv':
      return [...operands(args, ['-t', '--target-directory']), ...optionValues(args, '-t', '--target-directory')];
    case 'cp':
    case 'ln':
    case 'install': {
      const folder = optionValues(args, '-t', '--target-directory');
      return folder.length > 0 ? folder : operands(args, ['-m', '-o', '-g']).slice(1).slice(-1);
    }
    case 'sed': {
      if (!args.some((arg) => /^-[a-zA-Z]*i|^--in-place/.test(arg))) return [];
      const files = operands(args, ['-e', '-f']).filter(Boolean);
      return args.includes('-e') || args.includes('-f') ? files : files.slice(1);
    }
    case 'dd':
      return args.filter((arg) => arg.startsWith('of=')).map((arg) => arg.slice(3));
    case 'curl':
      return optionValues(args, '-o', '--output');
    case 'wget':
      return optionValues(args, '-O', '--output-document');
    default:
      return [];
  }
}

const isDevice = (path: string) => /^(?:\/dev\/(?:null|stdout|stderr|tty|fd\/\d+)|nul|-|>\(.*)$/is.test(path);

/** It does not start from the current folder: it is absolute, on a drive, or opens with `~`, a variable or a substitution. */
export const isAnchored = (path: string): boolean => /^(?:[\\/~$`]|[a-z]:)/i.test(path);

export const joined = (folder: string, path: string): string =>
  folder === '' || path === '' || isAnchored(path) ? path : `${folder}/${path}`;

/** The files that a shell line changes, and the folder that it ends in, both relative to the one it began in. */
export function followShell(commands: ShellCommand[]): { paths: string[]; folder: string } {
  const paths: string[] = [];
  let folder = '';
  const place = (path: string) => joined(folder, path.replace(/^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=\/|$)/, '.'));
  for (const command of withStarted(commands)) {
    const { program, args, redirects } = command;
    for (const path of [...redirects, ...targetsOf(command)]) if (!isDevice(path)) paths.push(place(path));
    if (program === 'popd' || (program === 'cd' && args[0] === '-')) folder = '';
    else if (program === 'cd' || program === 'pushd') folder = place(operands(args)[0] ?? '~');
  }
  return { paths, folder };
}

/** The files that a call changes, or would have changed, as written: absolute, or relative to the run's folder. */
export function writtenPaths(step: Writer): string[] {
  if (step.toolKind === 'edit') return [...(step.path === undefined ? [] : [step.path]), ...(step.otherPaths ?? [])];
  return step.commands ? followShell(step.commands).paths : [];
}

const HOME = /^(?:\/home\/[^/]+|\/Users\/[^/]+|\/root|[a-z]:[\\/]Users[\\/][^\\/]+)(?=[\\/]|$)/i;

/** A path as its root and its segments. Without a root, `..` that climbs above the start is kept. */
function locate(written: string, cwd: string | null): string[] {
  const home = HOME.exec(cwd ?? '')?.[0] ?? '~';
  let path = joined(cwd ?? '', written).replace(/^(?:~|\$HOME|\$\{HOME\})(?=[\\/]|$)/, () => home);
  // Git Bash writes C:\ as /c/.
  if (/^[a-z]:/i.test(cwd ?? '')) path = path.replace(/^\/([a-z])(?=\/|$)/i, '$1:/');
  const parts = segments(/^(?:[a-z]:|\\\\)/i.test(path) ? path.toLowerCase() : path);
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
