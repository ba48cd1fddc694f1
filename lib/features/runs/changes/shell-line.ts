// What a shell line does to files. A write is followed only where its text is literal and it is certain to have run.
import { type Command, type PipelineNode, parse } from 'unbash';
import type { FileEvent } from '../../../model/file-event';
import type { Outcome, ShellCommand } from '../../../model/step';
import { operands } from '../../../util/shell/commands';
import { MAX_LINE_LENGTH, parseShell } from '../../../util/shell/parse';
import { followShell, joinPath } from '../../../util/shell/writes';
import { readShellView } from './shell-views';

export type ShellEvent =
  | FileEvent
  | { kind: 'sed'; path: string; script: string; folder: string }
  /** Unlike a tool's `delete`, it may name a folder, a pattern, or nothing that is there. */
  | { kind: 'remove'; path: string }
  /** `git checkout` or `git restore` of a path. */
  | { kind: 'restore'; path: string }
  /** Commands that are not followed. `source` is their text. */
  | { kind: 'other'; commands: ShellCommand[]; source: string; folder: string };

/** The shell's, or a followed program's, own complaint. */
const COMPLAINT =
  /^(?:\S*sh|sed|cat|tee|mv|cp|rm|mkdir): .*(?:syntax error|unexpected|No such file|denied|Read-only|directory|expression|can't|cannot)|^error: pathspec/im;

const FAILED_CD = /\bcd: .*(?:No such file|Not a directory|denied|can't cd)/i;
/** `rm` goes on to its other files after this. */
const NOTHING_TO_REMOVE = /^rm: .*No such file or directory$/gm;

/** Paths are joined to `start`, the folder that the line begins in. Also gives the folder that it ends in. */
export function readShellLine(
  line: string,
  { outcome, output, start }: { outcome: Outcome; output: string; start: string },
): { events: ShellEvent[]; folder: string } {
  const events: ShellEvent[] = [];
  let folder = start;
  const addOther = (source: string) => {
    const commands = parseShell(source);
    const moved = followShell(commands);
    events.push({ kind: 'other', commands, source, folder });
    if (!FAILED_CD.test(output)) folder = joinPath(folder, moved.folder) || folder;
  };
  const statements = readStatements(line);
  if (!statements) addOther(line);
  const complaints = output.replace(NOTHING_TO_REMOVE, '');
  const hasComplaint = COMPLAINT.test(complaints);
  const count = statements?.flatMap(({ chain }) => chain).length;
  let isSilent = true;
  for (const [index, { chain, isPlain }] of statements?.entries() ?? []) {
    // A line's exit status vouches for all of its last chain. Elsewhere, a command after one that can fail may not run.
    const isVouched = isPlain && outcome === 'ok' && index === (statements?.length ?? 0) - 1;
    let isReached = isPlain;
    for (const node of chain) {
      const source = sliceSource(line, node);
      const own = node.type === 'Command' ? readCommand(node, folder) : null;
      const isLast = node === chain.at(-1) && isVouched;
      if (own && count === 1 && outcome === 'error' && own[0]?.kind !== 'remove') continue;
      if (isLast && isSilent) events.push(...readShellView(source, output).map((view) => inFolder(view, folder)));
      if (own && (isVouched || isReached) && !hasComplaint) events.push(...own);
      else addOther(source);
      if (!own && !/^(?:cd|mkdir|touch|chmod) /.test(source)) isReached = isSilent = false;
      if (own && complaints !== output && own[0]?.kind === 'remove') isReached = false;
      if (source.startsWith('tee ')) isSilent = false;
    }
  }
  return { events, folder };
}

const inFolder = (event: FileEvent, folder: string): FileEvent => ({ ...event, path: joinPath(folder, event.path) });

/** `isPlain` is a chain joined only by `&&`, in the foreground. Null for a line that does not parse. */
function readStatements(line: string): { chain: readonly PipelineNode[]; isPlain: boolean }[] | null {
  if (line.length > MAX_LINE_LENGTH) return null;
  try {
    const { commands, errors } = parse(line);
    if (errors?.length) return null;
    return commands.map(({ command, background }) => ({
      chain: command.type === 'AndOr' ? command.commands : [command],
      isPlain: !background && (command.type !== 'AndOr' || command.operators.every((operator) => operator === '&&')),
    }));
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

/** A here-document's text lies outside its command's span. */
function sliceSource(line: string, node: PipelineNode): string {
  const commands = node.type === 'Pipeline' ? node.commands : [node];
  const documents = commands.flatMap((one) => (one.type === 'Command' ? one.redirects : []));
  const bodies = documents.flatMap((one) =>
    one.type === 'HereDoc' ? `\n${one.body.text}${one.delimiter?.value}` : [],
  );
  return line.slice(node.pos, node.end) + bodies.join('');
}

/** Outside single quotes, nothing in it is expanded. */
function isLiteral(text: string): boolean {
  const pieces = text.match(/'[^']*'|"(?:[^"\\]|\\[\s\S])*"|\\[\s\S]|[\s\S]/g) ?? [];
  return pieces.every((piece) => {
    if (piece[0] === '"') return !/`|\$[\w{([@*#?$!-]/.test(piece.replace(/\\[\s\S]/g, ''));
    return piece.length > 1 || !/[$`*?[{(]/.test(piece);
  });
}

/** Null for a command that is not followed. */
function readCommand({ name, prefix, args: words, redirects }: Command, folder: string): ShellEvent[] | null {
  const isRemoval = name?.value === 'rm';
  const isKnown = (text: string) => isLiteral(isRemoval ? text.replace('*', '') : text);
  if (!name || prefix.length || !words.every(({ type, text }) => type === 'Word' && isKnown(text))) return null;
  const args = words.flatMap((word) => (word.type === 'Word' ? word.value : []));
  const place = (path: string) => joinPath(folder, path);
  if (isRemoval) return operands(args).map((path) => ({ kind: 'remove', path: place(path) }));
  const outputs = redirects.filter((one) => one.type === 'Redirect' && one.target?.value !== '/dev/null');
  const [target] = outputs;
  if (name.value === 'tee' && !target) {
    const text = readHereDocument(redirects);
    const kind = args[0] === '-a' ? 'append' : 'write';
    const paths = args.slice(Number(kind === 'append'));
    return text === null || paths.some((path) => path[0] === '-')
      ? null
      : paths.map((path) => ({ kind, path: place(path), text }));
  }
  if (target?.type === 'Redirect') {
    const text = readPrinted(name.value, args, redirects);
    const kind = target.operator === '>' ? 'write' : target.operator === '>>' ? 'append' : null;
    const path = target.target && isLiteral(target.target.text) ? target.target.value : '/dev/';
    if (text === null || !kind || outputs.length > 1 || target.descriptor || path.startsWith('/dev/')) return null;
    return [{ kind, path: place(path), text }];
  }
  return readFileCommand(name.value, args, folder);
}

function readHereDocument(redirects: Command['redirects']): string | null {
  const [document, ...others] = redirects.filter((one) => one.type === 'HereDoc');
  if (!document?.closing || others.length) return null;
  const { text } = document.body;
  if (!document.delimiter?.quoted && /[$`]|\\[\\\n]/.test(text)) return null;
  return document.operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}

/** Shells differ on what `echo` does with a backslash. */
function readPrinted(program: string, args: string[], redirects: Command['redirects']): string | null {
  if (program === 'cat') return args.length ? null : readHereDocument(redirects);
  const text = args.join(' ');
  if (program === 'echo') return /^-|\\/.test(text) ? null : `${text}\n`;
  const isPlainFormat = program === 'printf' && args.length === 1 && !/^-|%|\\[^nt]/.test(text);
  return isPlainFormat ? text.replaceAll('\\n', '\n').replaceAll('\\t', '\t') : null;
}

function readFileCommand(program: string, args: string[], folder: string): ShellEvent[] | null {
  const place = (path: string) => joinPath(folder, path);
  const [first = '', second = '', ...rest] = args;
  if (
    program === 'sed' &&
    first === '-i' &&
    /^[^-]/.test(second) &&
    rest.length &&
    rest.every((path) => path[0] !== '-')
  )
    return rest.map((path) => ({ kind: 'sed', path: place(path), script: second, folder }));
  // Without an extension, the target may be a folder, and the argument of `git checkout` a branch.
  const isFile = (path: string) => /^[^-].*\.[a-z]\w*$/i.test(path);
  if ((program === 'mv' || program === 'cp') && rest.length === 0 && first[0] !== '-' && isFile(second)) {
    const copy: ShellEvent = { kind: 'copy', path: place(second), from: place(first) };
    return program === 'mv' ? [copy, { kind: 'remove', path: place(first) }] : [copy];
  }
  const paths = args.slice(second === '--' ? 2 : 1);
  if (program === 'git' && /^(?:checkout|restore)$/.test(first) && paths.length && paths.every(isFile))
    return paths.map((path) => ({ kind: 'restore', path: place(path) }));
  return null;
}
