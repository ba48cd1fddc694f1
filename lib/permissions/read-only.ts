// Commands that need no rule inside the working directories, on the version that facts.ts names.
import { type ShellWord, valuesOf } from '../shell/syntax';
import { setOf } from './facts';

const WITH_ANY_ARGUMENTS = setOf(`
  ls pwd cd echo printf cat head tail wc grep egrep fgrep find which type diff cmp comm stat file du df cut tr nl tac rev
  od paste column strings base64 md5sum sha1sum sha256sum basename dirname realpath readlink whoami id groups uname ps
  pgrep lsof nproc free uptime locale true false sleep seq expr test jq fold fmt expand hexdump`);

/** An unquoted wildcard could expand to a flag, which is harmless only to these. */
const WITH_WILDCARDS = setOf('ls cat head tail wc grep egrep fgrep echo du stat diff');
const UNDER_XARGS = setOf('echo printf wc grep head tail');

/** What the arguments, joined by spaces, must match. */
const ONLY_WITH = new Map(
  Object.entries({
    hostname: /^(?:-\w+ ?)*$/,
    uniq: /^(?:-\w+ ?)*$/,
    node: /^(?:-v|--version)$/,
    python: /^--version$/,
    python3: /^--version$/,
    docker: /^(?:ps|images|logs|inspect)(?: |$)/,
    // Printing lines by number, or a substitution on piped text.
    sed: /^-n (?:-e )?(?:\d+(?:,(?:\d+|\$))?p;?)+(?: [^-\s]\S*)*$|^(?:-[Er] )?s\/(?:[^/\\]|\\.)*\/(?:[^/\\]|\\.)*\/[gipI\d]*$/,
  }),
);

/** What they must not match. */
const EXCEPT_WITH = new Map(
  Object.entries({
    sort: /(?:^| )(?:-[a-zA-Z]*o|--output|--compress-program)/,
    tree: /(?:^| )-[a-zA-Z]*o/,
    rg: /(?:^| )--pre\b/,
    date: /(?:^| )(?:-s|--set)|^\d/,
  }),
);

const GIT_READERS = setOf(`
  status log diff show blame grep shortlog describe rev-parse rev-list merge-base ls-files ls-remote cat-file for-each-ref`);

const GIT_ONLY_WITH = new Map(
  Object.entries({
    branch:
      /^(?:(?:-[arv]+|--(?:all|remotes|verbose|show-current)|(?:-l|--list|--contains|--merged|--no-merged)(?: [^-\s]\S*)?)(?: |$))*$/,
    tag: /^$|^(?:-l|--list)(?: [^-\s]\S*)*$/,
    remote: /^(?:-v|--verbose)?$/,
    stash: /^(?:list|show)(?: |$)/,
    worktree: /^list(?: |$)/,
    reflog: /^(?!expire|delete)/,
    config: /^--get /,
  }),
);

export function isReadOnly(words: ShellWord[]): boolean {
  const [program = '', ...args] = valuesOf(words);
  if (program === 'xargs') return UNDER_XARGS.has(args[0] ?? '');
  if (words.some(({ isExpanded, isGlob }) => isExpanded || (isGlob && !WITH_WILDCARDS.has(program)))) return false;
  if (program === 'git') return isReadOnlyGit(args);
  const line = args.join(' ');
  return (
    WITH_ANY_ARGUMENTS.has(program) ||
    ONLY_WITH.get(program)?.test(line) ||
    EXCEPT_WITH.get(program)?.test(line) === false
  );
}

function isReadOnlyGit([subcommand = '', ...args]: string[]): boolean {
  if (args.some((arg) => /^--(?:output|ext-diff|upload-pack|open-files-in-pager)\b/.test(arg))) return false;
  return GIT_READERS.has(subcommand) || (GIT_ONLY_WITH.get(subcommand)?.test(args.join(' ')) ?? false);
}
