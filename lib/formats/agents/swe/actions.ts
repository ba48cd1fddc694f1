import type { Hunk } from '../../../model/step';
import type { Fields } from '../../text/fields';
import { splitShellWords } from '../../tools/command-line';

interface Call {
  name: string;
  input: Fields;
  as?: string;
  /** An edit by line numbers, whose old text the file does not hold. */
  replaces?: { hunk: Hunk; lines: number };
}

const LINE_EDIT = /^(edit|insert)(?: +(\d+)(?::(\d+))?)? *\n([\s\S]*?)\n?end_of_(?:edit|insert)\s*$/;

/** In one set of tools, `edit` takes no range and replaces the lines between two cursors, which each window shows. */
const CURSORS = /^<+ START CURSOR >+\r?\n(\d+):(?:[\s\S]*?^(\d+):)?.*\r?\n<+ END CURSOR >+/m;

/** The first and last line between the cursors; null where they are not shown. */
export type Cursors = [from: string, to: string] | null;

export function readCursors(observation: string): Cursors {
  const [, from, to] = CURSORS.exec(observation) ?? [];
  return from ? [from, to ?? from] : null;
}

/** An action is a shell line, in which SWE-agent's own tools are commands. Most work on the file that is open. */
export function parseAction(action: string, openFile: string | null, cursors: Cursors): Call {
  const shell = { name: 'bash', input: { command: action } };
  const path = openFile ?? undefined;
  const [, editor, line, lastLine, content = ''] = LINE_EDIT.exec(action) ?? [];
  if (editor) {
    const [from, to] = editor === 'edit' && !line && cursors ? cursors : [line, lastLine];
    const start = Number(from);
    const hunk = { oldStart: start, newStart: start, lines: content.split('\n').map((line) => `+${line}`) };
    const replaces = to ? { hunk, lines: Math.max(Number(to) - start + 1, 0) } : undefined;
    return { name: editor, as: 'edit', input: { path, from, to, content }, replaces };
  }
  const [name = '', ...words] = splitShellWords(action) ?? [];
  const [first, second] = words;
  switch (name) {
    case 'str_replace_editor':
      return { name, input: { command: first, path: second, ...parseOptions(words.slice(2)) } };
    case 'open':
      return { name, input: { path: first, line: second } };
    case 'goto':
    case 'set_cursors':
    case 'scroll_up':
    case 'scroll_down':
      return { name, as: 'read', input: { path, line: first } };
    case 'create':
      return { name, as: 'write', input: { path: first } };
    case 'edit':
      return { name, input: { path, old_str: first, new_str: second } };
    case 'insert':
      return { name, as: 'edit', input: { path, new_str: first, line: second } };
    case 'find_file':
    case 'search_dir':
    case 'search_file':
      return { name, input: { pattern: first, path: second ?? (name === 'search_file' ? path : undefined) } };
    case 'submit':
      return { name, input: {} };
    default:
      return shell;
  }
}

const OPTION = /^--(file_text|view_range|old_str|new_str|insert_line)$/;

function parseOptions(words: string[]): Fields {
  const options: Record<string, string> = {};
  let option = 'arguments';
  for (const word of words) {
    const named = OPTION.exec(word)?.[1];
    if (named) option = named;
    else options[option] = option in options ? `${options[option]} ${word}` : word;
  }
  return options;
}
