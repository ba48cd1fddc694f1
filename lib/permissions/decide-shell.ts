// Bash calls. A line runs unasked only if each of its parts may run, and each path that it names may be used.
import { distinct } from '../model/collections';
import { oneLine } from '../model/text';
import { type Construct, isAssignment, readShell, type ShellPart, textOf, valuesOf } from '../shell/syntax';
import { allowTexts, allowViews, denyTexts, pathView, withoutHarmlessWrappers } from './command-views';
import { ACCEPTED_WITH_EDITS, UNCHECKABLE_FIND_FLAGS, UNCHECKABLE_PROGRAMS } from './facts';
import { singleSpaced } from './matchers';
import { isProtected, shortPath } from './places';
import { isReadOnly } from './read-only';
import { isCriticalRemoval, type ShellFile, type ShellFiles, shellFiles } from './shell-files';
import {
  BYPASSED,
  byRule,
  isInWorkingDirectories,
  protectedWrite,
  type Situation,
  type Verdict,
  verdict,
} from './verdict';

const CONSTRUCT_WORDS: Record<Construct, string> = {
  'syntax-error': 'a syntax error',
  substitution: 'a nested command',
  variable: 'a variable whose value is not known beforehand',
  'own-variable': 'a variable that it sets itself',
  background: 'a command that runs in the background',
  group: 'a group in brackets or braces',
  'control-flow': 'a loop, a condition or a function',
  braces: 'a brace expansion',
  'open-heredoc': 'a here-document whose delimiter is not quoted',
  oddity: 'unusual syntax, such as an escaped space',
};

/** The SDK gives up on reading such a line: it checks none of its paths, and honours a rule for its exact text. */
const OPAQUE: Construct[] = ['syntax-error', 'substitution', 'variable', 'open-heredoc', 'oddity'];

const HARMLESS_REDIRECTS = / (?:\d?>&\d|[\d&]?> ?\/dev\/null)/g;

const quoted = (text: string): string => `\`${oneLine(text, 80)}\``;

export function decideShell(situation: Situation, command: string): Verdict {
  const { rules, place, mode } = situation;
  const line = command.trim();
  const { parts, constructs } = readShell(command);
  const isOpaque = OPAQUE.some((construct) => constructs.has(construct));
  const named = shellFiles(parts, place);
  const files = isOpaque ? [] : named.files;

  const stop =
    stopping(situation, 'deny', line, parts) ?? deniedFile(situation, files) ?? stopping(situation, 'ask', line, parts);
  if (stop) return stop;
  const critical = named.files.find((file) => isCriticalRemoval(file, place));
  if (critical) return verdict('ask', `Removing ${shortPath(critical.path, place)} always asks.`);
  const guarded = files.find(({ access, pathFromStart }) => access === 'Edit' && isProtected(pathFromStart));
  if (guarded && mode !== 'bypassPermissions') return protectedWrite(shortPath(guarded.pathFromStart, place));

  const found = combine(
    isOpaque ? opaqueChecks(situation, line, constructs) : plainChecks(situation, line, parts, constructs, named),
  );
  const wholeTool = rules.forTool('allow', 'Bash');
  if (wholeTool && (found.decision !== 'allow' || found.rule === null)) return byRule(wholeTool, 'any command');
  return found.decision !== 'allow' && mode === 'bypassPermissions' ? { ...BYPASSED, hits: found.hits } : found;
}

function stopping({ rules }: Situation, list: 'deny' | 'ask', line: string, parts: ShellPart[]): Verdict | null {
  const candidates = rules.hasCommandRules(list) ? [...parts.map(({ words }) => denyTexts(words)), [line]] : [];
  const found = candidates.flatMap((texts) => {
    const rule = rules.forCommand(list, texts);
    return rule ? [byRule(rule, quoted(texts[0] ?? line))] : [];
  });
  if (found[0]) return { ...found[0], hits: distinct(found.flatMap(({ hits }) => hits)) };
  const wholeTool = rules.forTool(list, 'Bash');
  return wholeTool ? byRule(wholeTool, 'any command') : null;
}

function deniedFile({ rules, place }: Situation, files: ShellFile[]): Verdict | null {
  for (const { access, path, pathFromStart, isGlob } of files) {
    if (isGlob && access === 'Edit') continue;
    for (const one of distinct([path, pathFromStart])) {
      const rule = rules.forPath('deny', access, one, place);
      if (rule) return byRule(rule, `${access === 'Read' ? 'reading' : 'writing to'} ${shortPath(one, place)}`);
    }
  }
  return null;
}

const constructCheck = (construct: Construct): Verdict =>
  verdict('ask', `The line holds ${CONSTRUCT_WORDS[construct]}, so it asks even where a wildcard rule matches.`);

function opaqueChecks({ rules }: Situation, line: string, constructs: Set<Construct>): Verdict[] {
  const rule = rules.forCommand('allow', [line], 'exact');
  if (rule) return [byRule(rule, 'the whole line')];
  const checks = OPAQUE.filter((construct) => constructs.has(construct)).map(constructCheck);
  return checks.map((check) => ({ ...check, needs: [{ kind: 'exact', text: line }] }));
}

function plainChecks(
  situation: Situation,
  line: string,
  parts: ShellPart[],
  constructs: Set<Construct>,
  named: ShellFiles,
): Verdict[] {
  const wholeLine =
    parts.length > 1 &&
    situation.rules.forCommand('allow', [line, singleSpaced(line).replace(HARMLESS_REDIRECTS, '')], 'exact');
  const isEditedInPlace = ({ access, program, path }: ShellFile) =>
    access === 'Read' &&
    named.files.some((other) => other.access === 'Edit' && other.program === program && other.path === path);
  const commands = parts.filter(({ words }) => !words.every(isAssignment));
  return [
    ...[...constructs].map(constructCheck),
    ...(wholeLine ? [byRule(wholeLine, 'the whole line')] : commands.map((part) => partCheck(situation, part))),
    ...lineChecks(situation, parts, named),
    ...named.files.filter((file) => !isEditedInPlace(file)).flatMap((file) => fileChecks(situation, file)),
  ];
}

/** The first obstacle explains the line. What it needs is what all its obstacles need, if each can be met. */
function combine(checks: Verdict[]): Verdict {
  const hits = distinct(checks.flatMap((check) => check.hits));
  const obstacles = checks.filter(({ decision }) => decision !== 'allow');
  const hopeless = obstacles.find(({ needs }) => needs.length === 0);
  if (hopeless) return { ...hopeless, hits };
  if (obstacles[0]) return { ...obstacles[0], hits, needs: obstacles.flatMap(({ needs }) => needs) };
  const reason =
    distinct(checks.map((check) => check.reason))
      .slice(0, 4)
      .join(' ') || 'The line runs no program.';
  return { decision: 'allow', rule: hits[0]?.text ?? null, reason, hits, needs: [] };
}

function partCheck({ rules, mode }: Situation, { words, hasHeredoc }: ShellPart): Verdict {
  const views = allowViews(words);
  const core = views.at(-1) ?? words;
  const [program = '', ...args] = valuesOf(core);
  const [text, shown] = [textOf(core), quoted(textOf(words))];
  const isRiskyFind =
    program === 'find' && core.some(({ value, isGlob }) => isGlob || UNCHECKABLE_FIND_FLAGS.has(value));
  if (UNCHECKABLE_PROGRAMS.has(program))
    return verdict('ask', `${shown} runs other commands, which no narrow rule covers.`);

  const isPlainXargs = program === 'xargs' && !args[0]?.startsWith('-');
  const rule =
    rules.forCommand('allow', allowTexts(views), isRiskyFind ? 'exact' : undefined) ??
    (isPlainXargs ? rules.forCommand('allow', allowTexts([core.slice(1)]), 'wildcard') : undefined);
  if (rule) return byRule(rule, shown);
  if (isRiskyFind)
    return verdict('ask', `${shown} could run commands or change files, so only an exact rule covers it.`, [
      { kind: 'exact', text },
    ]);
  if (!hasHeredoc && isReadOnly(withoutHarmlessWrappers(words))) return verdict('allow', `${shown} only reads.`);
  if (mode === 'acceptEdits' && ACCEPTED_WITH_EDITS.has(words[0]?.value ?? ''))
    return verdict('allow', `acceptEdits mode allows ${shown}.`);

  const missed = rules.forCommand('allow', denyTexts(words));
  const cause =
    core[0] && isAssignment(core[0]) ? `the leading ${core[0].text.split('=')[0]}=` : 'the way it is written';
  const nearMiss = missed ? ` ${missed.text} is a near miss: ${cause} keeps it from matching.` : '';
  return verdict('ask', `No rule allows ${shown}.${nearMiss}`, [
    { kind: 'command', words: core.map((word) => word.text), text },
  ]);
}

function lineChecks(
  { rules }: Situation,
  parts: ShellPart[],
  { files, folderChanges, leavesFolder }: ShellFiles,
): Verdict[] {
  const commands = parts.map(({ words }) => valuesOf(pathView(words)));
  const writes = files.filter(({ access }) => access === 'Edit');
  const hasFlags = (args: string[]) => args.some((arg) => arg.startsWith('-'));
  const obstacles: [boolean, string][] = [
    [folderChanges > 1, 'The line changes folder more than once'],
    [leavesFolder && commands.some(([program]) => program === 'git'), 'The line changes folder and runs git'],
    [leavesFolder && writes.length > 0, 'The line changes folder and writes to a file'],
    [files.some(({ isIndirect }) => isIndirect), 'The line names a path with `~` or `a/../b`'],
    [
      rules.hasPathRules('deny', 'Read') && files.some(({ isAdrift }) => isAdrift),
      'The line reads after a relative `cd` while Read deny rules apply',
    ],
    [writes.some(({ isGlob }) => isGlob), 'The line changes files that a wildcard names'],
    [
      commands.some(([program, ...args]) => (program === 'cp' || program === 'mv') && hasFlags(args)),
      'The line runs cp or mv with options',
    ],
  ];
  return obstacles.flatMap(([holds, words]) =>
    holds ? [verdict('ask', `${words}, which no narrow rule covers.`)] : [],
  );
}

function fileChecks(situation: Situation, { access, isRedirect, isFolder, ...file }: ShellFile): Verdict[] {
  const { rules, place, mode } = situation;
  const needsEditRule = access === 'Edit' && isRedirect && mode !== 'acceptEdits';
  return distinct([file.path, file.pathFromStart]).flatMap((path) => {
    const isInside = isInWorkingDirectories(path, situation);
    if (isInside && !needsEditRule) return [];
    const shown = shortPath(path, place);
    const rule = rules.forPath('allow', access, path, place);
    if (rule) return [byRule(rule, shown)];
    const reason = isInside
      ? `Redirecting into ${shown} needs an Edit rule for it.`
      : `${shown} is outside the working directories.`;
    return [verdict('ask', reason, [{ kind: 'path', access, path, isFolder, place }])];
  });
}
