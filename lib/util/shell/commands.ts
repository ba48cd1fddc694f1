// Finds the commands that a shell line runs, including those inside wrappers, `sh -c` and `eval`.

import type { ShellCommand } from '../../model/step';
import { baseName } from '../paths';
import { parseShell } from './parse';
import { isWrapper, wrapperLength } from './wrappers';

const MAX_COMMAND_DEPTH = 8;
const SHELL = /^(?:ba|z|da|k)?sh$/;

function toCommand([program, ...args]: string[]): ShellCommand[] {
  return program === undefined ? [] : [{ program, args, redirects: [] }];
}

function findNestedCommands({ program, args }: ShellCommand): ShellCommand[] {
  const length = isWrapper(program) ? wrapperLength([program, ...args]) : 0;
  if (length > 0) {
    const wrapped = args.slice(length - 1);
    return toCommand(wrapped.slice(wrapped.findIndex((word) => !/^\w+=/.test(word))));
  }
  if (program === 'eval') return parseShell(args.join(' '));
  const after = (flag: RegExp) => args.slice(args.findIndex((arg) => flag.test(arg)) + 1 || args.length);
  if (SHELL.test(program)) return parseShell(after(/^-[a-z]*c$/)[0] ?? '');
  return program === 'find' ? toCommand(after(/^-exec(?:dir)?$/).filter((arg) => !/^[;+]$/.test(arg))) : [];
}

/** Each command, without its program's folder, followed by those that it starts: `sudo rm x` gives `rm x` too. */
export function expandCommands(commands: ShellCommand[], depth = 0): ShellCommand[] {
  const all: ShellCommand[] = [];
  commands.forEach((written, index) => {
    const program = baseName(written.program);
    const command = program === written.program ? written : { ...written, program };
    all.push(command);
    const nested = depth < MAX_COMMAND_DEPTH ? findNestedCommands(command) : [];
    if (nested.length === 0) return;
    // A shell that it starts is one more subshell, numbered apart from those of the line.
    const around = [...(command.subshells ?? []), ...(SHELL.test(program) ? [-1 - index] : [])];
    for (const one of expandCommands(nested, depth + 1))
      all.push({ ...one, subshells: [...around, ...(one.subshells ?? [])] });
  });
  return all;
}

/** The arguments that are neither options nor the values of the `valued` ones. */
export function operands(args: string[], valued: string[] = []): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const plain = args.slice(0, end).filter((arg, i) => !arg.startsWith('-') && !valued.includes(args[i - 1] ?? ''));
  return [...plain, ...args.slice(end + 1)];
}
