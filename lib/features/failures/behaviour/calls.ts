// Infers a tool call's purpose from its kind and its command.

import type { ShellCommand, ToolStep } from '../../../model/step';
import { flatMap } from '../../../util/collections';
import { baseName } from '../../../util/paths';
import { expandCommands } from '../../../util/shell/commands';
import { commandNames } from '../../../util/shell/parse';
import { oneLine } from '../../../util/text';
import { code, MAX_MASKED_LENGTH, shorten } from '../quote';

const set = (words: string) => new Set(words.split(' '));
const SCAFFOLDING = set('cd pushd popd export source . set echo printf sleep true tee env timeout');
const LAUNCHERS = set('npx bunx uvx');
const LOOK_UPS = set(
  'ls cat head tail grep egrep rg ag find fd which type command test [ stat file wc pwd tree less nl sort uniq cut diff ps lsof',
);
const GIT_LOOK_UPS = set('status diff log show grep blame branch rev-parse ls-files');
const TEST_RUN = /^(?:\S+ (?:run )?test\b|(?:\S+ (?:run )?)?(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox)\b)/;

function unwrapCommand(command: ShellCommand): ShellCommand[] {
  const all = expandCommands([command]);
  return all.length > 1 ? all.slice(1) : all;
}

/** The commands of a shell line that are not scaffolding, each as its program and the words that are not flags. */
function listCommands({ commands, command, summary }: ToolStep): string[][] {
  const [program = '', ...args] = commands?.length ? [] : (command ?? summary).trim().split(/\s+/, 20);
  const all = flatMap(commands?.length ? commands : [{ program, args, redirects: [] }], unwrapCommand).map((one) => {
    const name = one.program.replace(/^(python|pip)[\d.]+$/, '$1');
    const words = one.args.filter((word) => !word.startsWith('-'));
    const isLauncher = LAUNCHERS.has(name) || (name === 'python' && one.args[0] === '-m');
    return isLauncher && words.length ? words : [name, ...words];
  });
  const own = all.filter(([program = '']) => !SCAFFOLDING.has(program));
  return own.length ? own : all;
}

const isLookUpCommand = ([program = '', first = '']: string[]): boolean =>
  LOOK_UPS.has(program) || SCAFFOLDING.has(program) || (program === 'git' && GIT_LOOK_UPS.has(first));

/** True for a read-only call. Its error often just means "not found". */
export function isLookUp(step: ToolStep): boolean {
  if (step.toolKind !== 'shell') return step.toolKind === 'read' || step.toolKind === 'search';
  return !step.commands?.some(({ redirects }) => redirects.some(isFile)) && listCommands(step).every(isLookUpCommand);
}

const isFile = (target: string): boolean => !/^(?:\/dev\/|\d$)/.test(target);

/** A shell line's main command (`npm install`), and a label shared by equivalent ones ("Installing a package"). */
export function describePurpose(step: ToolStep): { name: string; words: string } {
  const commands = listCommands(step);
  const [program = '', ...args] = commands.find((command) => !isLookUpCommand(command)) ?? commands[0] ?? [];
  const name = oneLine(commandNames({ program, args, redirects: [] }).at(-1) ?? step.tool, 60);
  const line = [program, ...args].join(' ');
  if (/^(?!git )\S+ (?:pip )?(?:install|add|i|ci)\b(?![./-])/.test(line))
    return { name, words: 'Installing a package' };
  if (program === 'curl' || program === 'wget') return { name, words: 'Fetching from the network' };
  return { name, words: TEST_RUN.test(line) ? 'Running the tests' : `\`${name}\`` };
}

/** It starts a test runner, or a script with `test` in its name. */
export const runsTests = (step: ToolStep): boolean =>
  step.toolKind === 'shell' &&
  listCommands(step).some(
    (command) =>
      TEST_RUN.test(command.join(' ')) ||
      (/^(?:python|node|bash|sh|Rscript|ruby|make|\.{0,2}\/.*|.*test.*)$/.test(command[0] ?? '') &&
        command.slice(0, 3).some((word) => /test|check/i.test(baseName(word)))),
  );

/** The suite (by language) that a command runs, and the tests that it selects; empty means all of them. */
function parseTestCommand(line: string): { suite: string; chosen: string } | null {
  const [runner] = TEST_RUN.exec(line) ?? [];
  if (runner === undefined) return null;
  const language = /^(?:npm|pnpm|yarn|bun|jest|vitest|mocha)\b/.test(runner)
    ? 'js'
    : /py|unittest|tox/.test(runner)
      ? 'py'
      : runner;
  const [script = '', ...targets] = line.slice(runner.length).split(' ');
  const chosen = targets.filter((word) => !/^(?:run|[./]*(?:tests?|src)?[./]*)$/.test(word));
  return {
    suite: `tests ${language}${script} `,
    chosen: chosen.map((word) => baseName(word.split('::')[0] ?? '')).join(' '),
  };
}

/**
 * Keys for what a call tries to do, the exact call first. A successful call resolves an earlier failed one that
 * shares a key: the same command with other flags or through another program, or a change to the same file.
 */
export function listGoalKeys(step: ToolStep): string[] {
  const exact = `${step.tool} ${step.inputDigest ?? step.summary}`;
  if (step.toolKind !== 'shell') {
    const target = step.path ?? step.url;
    return [exact, target ? `${step.toolKind} ${step.toolKind === 'read' ? baseName(target) : target}` : step.tool];
  }
  const commands = listCommands(step);
  const working = commands.filter((command) => !isLookUpCommand(command));
  const aims = flatMap(working.length ? working : commands.slice(0, 1), ([program, ...args]) => {
    const line = [program, ...args].join(' ');
    const tests = parseTestCommand(line);
    // A pass of the whole suite resolves a failure of any part of it, but not the reverse.
    if (tests) return [tests.suite + tests.chosen, ...(step.outcome === 'ok' ? [] : [tests.suite])];
    return args.length && working.length ? [`$ ${line}`, `$ * ${args.join(' ')}`] : [`$ ${line}`];
  });
  return [exact, ...aims];
}

/** A short name for a call, for use in a diagnosis. */
export function formatCall(step: ToolStep, cwd: string | null): string {
  const command = step.toolKind === 'shell' && (step.command ?? step.summary);
  if (command) return code(command.replace(/^cd \S+ && /, '').slice(0, MAX_MASKED_LENGTH), undefined, cwd);
  const target = step.path ?? step.url;
  return target && target !== cwd
    ? `${step.tool} on \`${shorten(target.slice(0, MAX_MASKED_LENGTH), undefined, cwd)}\``
    : step.tool;
}
