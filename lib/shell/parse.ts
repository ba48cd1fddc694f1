import { parse } from 'unbash';
import type { ShellCommand } from '../model/step';

const LONGEST_WORD = 500;
const WRITING = new Set(['>', '>>', '>|', '&>', '&>>', '<>']);

interface SyntaxNode {
  type?: string;
  [key: string]: unknown;
}

const isNode = (value: unknown): value is SyntaxNode => typeof value === 'object' && value !== null;
const wordOf = (word: unknown): string =>
  isNode(word) && typeof word.value === 'string' ? word.value.slice(0, LONGEST_WORD) : '';
const listOf = (value: unknown): SyntaxNode[] => (Array.isArray(value) ? value.filter(isNode) : []);

/**
 * Every simple command of a shell line in source order, those in substitutions, subshells and loops included.
 * A line with syntax errors gives what could be read.
 */
export function parseShell(line: string): ShellCommand[] {
  const commands: ShellCommand[] = [];
  try {
    collect(parse(line), [], commands);
  } catch (error) {
    // Nesting deep enough to overflow the stack costs the commands, not the import.
    if (!(error instanceof RangeError)) throw error;
  }
  return commands;
}

function collect(node: SyntaxNode | object, inherited: string[], commands: ShellCommand[]): void {
  if (!isNode(node)) return;
  const own = listOf(node.redirects)
    .filter((item) => WRITING.has(String(item.operator)))
    .map((redirect) => wordOf(redirect.target));
  const redirects = [...inherited, ...own];
  if (node.type === 'Command' && node.name) {
    const args = listOf(node.suffix).filter((item) => item.type === 'Word');
    commands.push({ program: wordOf(node.name), args: args.map(wordOf), redirects });
  }
  // Children are named because the parser computes some lazily. A command's prefix and suffix hold its redirections.
  const children = (node.type === 'Command' ? ['prefix', 'name', 'suffix'] : CHILD_KEYS).map((key) => node[key]);
  for (const child of children.flat()) {
    if (isNode(child)) collect(child, node.type === 'Command' ? [] : redirects, commands);
  }
}

const CHILD_KEYS = [
  'wordlist',
  'word',
  'clause',
  'command',
  'commands',
  'then',
  'elif',
  'else',
  'items',
  'body',
  'redirects',
  'target',
  'value',
  'elements',
  'parts',
  'script',
  'operation',
  'operand',
  'operands',
  'expression',
  'left',
  'right',
];

/** Programs whose first plain argument says what they do. */
const WITH_SUBCOMMANDS = new Set(
  'git gh npm pnpm yarn bun npx uv pip pip3 poetry cargo go docker kubectl helm terraform aws gcloud brew apt apt-get make dotnet gradle mvn'.split(
    ' ',
  ),
);

/** The names that a command answers to in a filter: `git` and `git push`. */
export function commandNames({ program, args }: ShellCommand): string[] {
  const name = program.replace(/^.*\//, '');
  if (!name) return [];
  const [first] = args;
  return first && WITH_SUBCOMMANDS.has(name) && /^[a-z][\w:-]*$/.test(first) ? [name, `${name} ${first}`] : [name];
}
