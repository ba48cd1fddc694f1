// What the Claude Agent SDK was seen to do. The lists here, and those of the shell checks, hold for this version.
import type { ToolKind } from '../../model/step';

export const OBSERVED_ON = 'Claude Agent SDK 0.3.358 (Claude Code 2.1.358)';

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** The tools whose rules can look at their input. */
export const TOOL_KINDS_BY_NAME = new Map<string, ToolKind>([
  ['Bash', 'shell'],
  ['Read', 'read'],
  ['Grep', 'search'],
  ['Glob', 'search'],
  ['LS', 'search'],
  ['Edit', 'edit'],
  ['MultiEdit', 'edit'],
  ['Write', 'edit'],
  ['NotebookEdit', 'edit'],
  ['WebFetch', 'web'],
  ['WebSearch', 'web'],
  ['Agent', 'delegate'],
]);

/** The agent's bookkeeping tools, which never ask. Only `TaskList` was observed; the others are assumed alike. */
export const FREE_TOOLS = wordSet(`
  TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillBash KillShell ToolSearch`);

/** These tools exist to ask a person, so no rule or mode predicts their outcome. */
export const QUESTION_TOOLS = wordSet('AskUserQuestion ExitPlanMode');

/** Variables that may lead a command without hiding it from an allow rule. */
export const HARMLESS_VARIABLES = wordSet(`
  NODE_ENV CI LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME CHARSET TZ TERM COLORTERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR
  CLICOLOR_FORCE LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS GCC_COLORS TIME_STYLE BLOCK_SIZE BLOCKSIZE DEBIAN_FRONTEND
  GIT_TERMINAL_PROMPT RUST_LOG RUST_BACKTRACE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTEST_DEBUG
  PYTEST_DISABLE_PLUGIN_AUTOLOAD GOOS GOARCH GO111MODULE GOEXPERIMENT CGO_ENABLED`);

/** Assigning to one of these asks. `path` and `status` are special in zsh. */
export const UNSAFE_VARIABLES = /^(?:(?:CD)?PATH|IFS|HOME|ENV|TMPDIR|SHELLOPTS|path|status|(?:BASH|LD|DYLD)_\w+)$/;

/** Wrappers that an allow rule sees through. It sees through `xargs` too, if that has no flags. */
export const HARMLESS_WRAPPERS = wordSet('timeout time nice nohup stdbuf command');

/** Deny rules for files are not applied to what these run. */
export const PATH_HIDING_WRAPPERS = wordSet('sudo doas xargs watch exec');

/** They run other commands in ways that no wildcard rule covers. */
export const UNCHECKABLE_PROGRAMS = wordSet('eval exec watch source . alias');

export const ACCEPTED_WITH_EDITS = wordSet('mkdir touch cp rm rmdir sed');

/** Writing here asks despite any allow rule. Letter case does not matter. */
export const PROTECTED_FOLDERS = wordSet('.git .claude .vscode .idea .husky .devcontainer .cargo');
export const PROTECTED_FILES = wordSet(`
  .mcp.json .claude.json .gitmodules .gitconfig .npmrc .yarnrc .envrc .ripgreprc .pre-commit-config.yaml
  .zshrc .zprofile .bashrc .bash_profile .profile`);

/** Hosts that WebFetch may read with no rule. The SDK's own list is longer. */
export const PREAPPROVED_HOSTS = wordSet('docs.python.org');

/** Rules and the list of offered tools may still say `Task`. */
export const canonicalTool = (tool: string): string => (tool === 'Task' ? 'Agent' : tool);

/** The names that `canonicalTool` turns into this one. */
export const listSpellings = (tool: string): string[] => (tool === 'Agent' ? [tool, 'Task'] : [tool]);

export function parseMcpName(tool: string): { server: string; name: string | null } | null {
  const match = /^mcp__(.+?)(?:__(.*))?$/.exec(tool);
  return match?.[1] ? { server: match[1], name: match[2] ?? null } : null;
}
