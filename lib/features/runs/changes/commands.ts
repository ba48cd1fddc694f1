// Which of the commands that are not followed can change files.
import type { ShellCommand } from '../../../model/step';
import { fromSubcommand } from '../../../util/shell/parse';
import type { CommandKind } from './types';

const toSet = (words: string) => new Set(words.trim().split(/\s+/));

/** They change no file's text, or only those that `followShell` names. Wrappers are judged by what they start. */
const CONTAINED = toSet(`
  : [ basename cat cd chmod chown cmp column comm cp curl cut date dd df diff dirname du echo egrep env exit export false
  fgrep file find grep head hexdump id jq kill ln ls md5sum mkdir mv nl nproc od popd printf ps pushd pwd readlink
  realpath rg rm rmdir sed seq set sha256sum sleep sort stat strings sudo tac tail tee test time timeout touch tr tree
  true truncate type uname uniq unlink wc which whoami xargs xxd`);
const GIT_WRITERS = toSet(`
  am apply checkout cherry-pick clean clone merge mv pull rebase reset restore revert rm stash submodule switch`);
/** Forms of those that leave the files alone. */
const GIT_HARMLESS =
  /^(?:(?:checkout -b|switch -c) \S+$|stash (?:list|show|drop)|reset(?!.* --(?:hard|merge|keep))|restore --staged)/;
const FORMATTER =
  /^(?:black|isort|autopep8|yapf|prettier|gofmt|goimports|gofumpt|rustfmt|clang-format|shfmt|pre-commit)$/;
const FORMATS = /^(?:fmt|format|--fix|--write|(?:lint|format):\w*(?:fix|write))$/;

/** Null if it changes no file that it does not name. */
export function classifyCommand({ program, args }: ShellCommand): CommandKind | null {
  const writesMore = args.includes('-delete') || (program === 'sort' && args.includes('-o'));
  if (program === '' || (CONTAINED.has(program) && !writesMore)) return null;
  if (program === 'git') {
    const words = fromSubcommand(args);
    return GIT_WRITERS.has(words[0] ?? '') && !GIT_HARMLESS.test(words.join(' ')) ? 'git' : null;
  }
  return [program, ...args].some((word) => FORMATTER.test(word)) || args.some((arg) => FORMATS.test(arg))
    ? 'formatter'
    : 'program';
}

/** After it, `git checkout` of a file no longer brings back the text from before the run. */
export const stagesFiles = ({ program, args }: ShellCommand): boolean =>
  program === 'git' && /^(?:add|commit|mv)$/.test(fromSubcommand(args)[0] ?? '');

/** Whether a script's or a patch's text may write files. */
export const mayWrite = (source: string): boolean =>
  /\bopen\(.{0,200}['"](?:[wa]|r\+)|\.write(?:lines|_text|_bytes)?\(|writeFile|inplace|\bshutil\.|\bos\.re(?:name|place|move)|\b(?:sed|perl) +-\w*i|^\+\+\+ /m.test(
    source,
  );
