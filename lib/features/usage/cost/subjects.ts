// The command and the file that a tool call's cost is put down to.
import type { ShellCommand, ToolStep } from '../../../model/step';
import { operands } from '../../../util/shell/commands';
import { commandNames } from '../../../util/shell/parse';
import { programName, unwrapCommand } from '../../../util/shell/wrappers';

/** They prepare for a line's real command, and print little. */
const SET_UP = new Set('cd pushd popd export set unset source . echo printf sleep mkdir true : [ test'.split(' '));
const FILE_PRINTERS = new Set(['cat', 'nl', 'head', 'tail', 'sed']);

/** One output can't be divided among a line's commands, so the first that is no set-up stands for the line. */
export function findMainCommand({ commands = [] }: ToolStep): ShellCommand | undefined {
  let main: ShellCommand | undefined;
  for (const command of commands) {
    const [program, ...args] = unwrapCommand([command.program, ...command.args]);
    if (program) main = { program: programName(program), args, redirects: command.redirects };
    if (main && !SET_UP.has(main.program)) break;
  }
  return main;
}

/** As the `command:` filter names it, with its subcommand. */
export const nameCommand = (command: ShellCommand): string | undefined => commandNames(command).at(-1);

/** The one file that a call reads or edits. A shell line counts if it prints one file, or writes one with `cat`. */
export function findFile(step: ToolStep, command: ShellCommand | undefined): string | undefined {
  if (step.toolKind === 'read' || step.toolKind === 'edit') return step.path;
  if (!command || !FILE_PRINTERS.has(command.program)) return undefined;
  const { program, args, redirects } = command;
  const named = operands(args, program === 'head' || program === 'tail' ? ['-n', '-c'] : []);
  const files = program === 'sed' ? named.slice(1) : named;
  const [file, another] = files.length || program !== 'cat' ? files : redirects;
  return another === undefined && !/[*?$`]/.test(file ?? '') ? file?.replace(/^\.\//, '') : undefined;
}
