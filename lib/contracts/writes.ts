import { baseName, isAbsolute, segments } from '../model/paths';
import type { ShellCommand, ToolStep } from '../model/step';

type Writer = Pick<ToolStep, 'toolKind' | 'path' | 'otherPaths' | 'commands'>;

/** Programs that run the rest of their line, with the options of theirs that take a value. */
const WRAPPERS = new Map<string, string[]>([
  ['sudo', ['-u', '-g', '-h', '-p', '-C', '-D']],
  ['doas', ['-u']],
  ['env', ['-u', '-C']],
  ['nice', ['-n']],
  ['timeout', ['-s', '-k']],
  ['xargs', ['-n', '-I', '-P', '-d', '-L']],
  ...['nohup', 'time', 'command', 'exec', 'stdbuf'].map((name): [string, string[]] => [name, []]),
]);

/** The command that `sudo`, `env` and their like would run, with the program's folder left off. */
export function unwrapped(command: ShellCommand): ShellCommand {
  let program = baseName(command.program);
  let { args } = command;
  for (let valued = WRAPPERS.get(program); valued; valued = WRAPPERS.get(program)) {
    const at = args.findIndex(
      (arg, i) => !/^-|^\w+=|^\d[\d.]*[smhd]?$/.test(arg) && !valued.includes(args[i - 1] ?? ''),
    );
    if (at < 0) break;
    program = baseName(args[at] ?? '');
    args = args.slice(at + 1);
  }
  return { program, args, redirects: command.redirects };
}

function operands(args: string[], valued: string[] = []): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const plain = args.slice(0, end).filter((arg, i) => !arg.startsWith('-') && !valued.includes(args[i - 1] ?? ''));
  return [...plain, ...args.slice(end + 1)];
}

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
/** The home folder, a variable or a substitution: a place that the recording does not spell out. */
const isIndirect = (path: string) => /^[~$`]/.test(path);
const joined = (folder: string, path: string) =>
  folder === '' || path === '' || isAbsolute(path) || isIndirect(path) ? path : `${folder}/${path}`;

/** The files that a call changes, or would have changed, as written: absolute, or relative to the run's folder. */
export function writtenPaths(step: Writer): string[] {
  if (step.toolKind === 'edit') return [...(step.path === undefined ? [] : [step.path]), ...(step.otherPaths ?? [])];
  const paths: string[] = [];
  let folder = '';
  for (const each of step.commands ?? []) {
    const command = unwrapped(each);
    for (const path of [...command.redirects, ...targetsOf(command)]) {
      if (!isDevice(path)) paths.push(joined(folder, path.replace(/^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=\/|$)/, '.')));
    }
    if (command.program === 'cd' || command.program === 'pushd') {
      folder = command.args[0] === '-' ? '' : joined(folder, operands(command.args)[0] ?? '~');
    } else if (command.program === 'popd') folder = '';
  }
  return paths;
}

/** A path as its root and its segments. Without a root, `..` that climbs above the start is kept. */
function locate(written: string, cwd: string | null): string[] {
  const path = joined(cwd ?? '', written).replace(/^\$(?:HOME\b|\{HOME\})/, '~');
  const isWindows = /^(?:[a-z]:|\\\\)/i.test(path);
  const parts = segments(isWindows ? path.toLowerCase() : path);
  const root = /^[\\/]/.test(path) ? '/' : isWindows || isIndirect(path) ? (parts.shift() ?? '') : '.';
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
