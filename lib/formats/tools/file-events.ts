// What the agents' read and edit tools do to files, from a call's stored arguments and result.
import { type FileEvent, splitLines } from '../../model/file-event';
import type { Body, Hunk, ToolStep } from '../../model/step';
import { asFields, asList, asText, type Fields } from '../text/fields';
import { toCommandLine } from './command-line';
import { readEditorListing, readFileResult, readWindowPath } from './excerpts';
import { readPatch } from './patch';

const WHOLE_TEXT_KEYS = ['content', 'contents', 'file_text', 'fileText'];
/** Arguments of edits that name no exact text: a notebook's cell, a sketch for another model, a place by other means. */
const INEXACT_KEYS = ['new_source', 'cell_idx', 'code_edit', 'streamContent', 'insert_line', 'line', 'start', 'append'];
const CREATED = /^(?:File created successfully|Successfully created and wrote to new file|Created file )/;
/** Plain chat logs have no error flag, so an editor's refusal shows only in its wording. */
const NOT_DONE = /^(?:error\b|Ran into |Invalid `|No replacement was performed|Failed to )/i;
const PATCH_SECTION = /^(?=\*\*\* (?:Add|Update|Delete) File: )/m;
const FRESH_SHELL_FAMILIES = new Set(['mini-swe-agent', 'codex', 'gemini', 'opencode']);
const EXIT_STATUS_FAMILIES = new Set(['claude', 'codex', 'mini-swe-agent', 'openhands']);

/** Whether a command that is not marked as failed is known to have succeeded. Terminus, for one, sees only a screen. */
export const recordsExitStatus = (family: string): boolean => EXIT_STATUS_FAMILIES.has(family);

/** For a tool of no known kind: its name speaks of code or of changing files. */
export const mayChangeFiles = (tool: string): boolean =>
  /python|jupyter|exec|script|shell|stdin|patch|^(?:edit|insert)$|(?:write|edit|move|create|delete|rename).?(?:file|dir)/i.test(
    tool,
  );

/** What such a tool is known to have changed: SWE-agent's editor takes no path, and its result shows the open file. */
export function readUnknownEdit(output: Body | null): FileEvent | null {
  const path = readWindowPath(output?.text ?? '');
  return path === undefined ? null : { kind: 'unknown', path };
}

/** Whether a `cd` still holds in the agent's next command. */
export const keepsShellFolder = (family: string): boolean => !FRESH_SHELL_FAMILIES.has(family);

export const reportsFailure = (output: Body | null): boolean => NOT_DONE.test(output?.text ?? '');

export function readFileEvents(call: ToolStep, input: Body | null, output: Body | null): FileEvent[] {
  const { path, otherPaths = [] } = call;
  if (path === undefined) return [];
  const fields = asFields(input?.json);
  if (call.toolKind === 'read') {
    const excerpts = output && otherPaths.length === 0 ? readFileResult(fields, output) : [];
    return excerpts.map((excerpt) => ({ kind: 'shown', path, ...excerpt }));
  }
  const events = readPatchEvents(input, path) ?? (otherPaths.length ? [] : readEdit(call, path, input, output));
  const untold = [path, ...otherPaths].filter((one) => !events.some((event) => event.path === one));
  const listed = otherPaths.length ? [] : readEditorListing(output?.text ?? '');
  return [
    ...events,
    ...untold.map((one): FileEvent => ({ kind: 'unknown', path: one })),
    ...listed.map((excerpt): FileEvent => ({ kind: 'shown', path, ...excerpt })),
  ];
}

function readEdit({ tool }: ToolStep, path: string, input: Body | null, output: Body | null): FileEvent[] {
  const fields = asFields(input?.json);
  const edits = input?.edits ?? [];
  const text = edits[0]?.after;
  if (/^delete/i.test(tool)) return [{ kind: 'delete', path }];
  if (text === undefined)
    // SWE-agent's `create` makes a file of one empty line.
    return tool === 'create' ? [{ kind: 'write', path, text: '\n', isNew: true }] : [];
  const numbered = readNumberedEdit(fields, path, text);
  if (numbered) return [numbered];
  const isUnplaced = tool === 'insert' || (tool === 'edit' && typeof fields.content === 'string');
  if (isUnplaced || fields.mode === 'append' || INEXACT_KEYS.some((key) => Boolean(fields[key]))) return [];

  const hunks = output?.hunks?.every(isWellFormed) ? output.hunks : [];
  const reported: FileEvent[] = hunks.length ? [{ kind: 'hunks', path, hunks }] : [];
  const isWhole = WHOLE_TEXT_KEYS.some((key) => typeof fields[key] === 'string');
  const isNew = CREATED.test(output?.text ?? '') || !isWhole;
  if (edits.length === 1 && !edits[0]?.before)
    return [...reported, { kind: 'write', path, text, isNew: isNew && reported.length === 0 }];
  if (reported.length) return reported;
  const given = Array.isArray(fields.edits) ? fields.edits.map(asFields) : [fields];
  return edits.map(({ before, after }, index) =>
    before
      ? { kind: 'replace', path, before, after, isEverywhere: replacesAll(given[index] ?? {}) }
      : { kind: 'unknown', path },
  );
}

const replacesAll = ({ replace_all, replaceAll, allow_multiple, expected_replacements }: Fields): boolean =>
  [replace_all, replaceAll, allow_multiple].includes(true) || Number(expected_replacements) > 1;

/** A log whose text was masked has hunks without signs. */
const isWellFormed = ({ lines }: Hunk): boolean => lines.every((line) => /^[-+ \\]/.test(line));

/** The text editor tool's `insert`, and SWE-agent's `edit 3:7`. */
function readNumberedEdit({ command, insert_line, from, to }: Fields, path: string, text: string): FileEvent | null {
  const isInsert = command === 'insert';
  const firstLine = isInsert ? Number(insert_line) + 1 : Number(from);
  const count = isInsert ? 0 : Number(to) - firstLine + 1;
  if (!Number.isInteger(firstLine + count) || firstLine < 1 || count < 0) return null;
  // Versions of the editor differ on whether a last line end adds an empty line.
  if (isInsert && text.endsWith('\n')) return { kind: 'replace', path, before: '', after: text };
  return { kind: 'splice', path, firstLine, count, lines: splitLines(`${text}\n`) };
}

/** Null for a call that is no patch. */
function readPatchEvents(input: Body | null, path: string): FileEvent[] | null {
  const fields = asFields(input?.json);
  const operation = asFields(fields.operation ?? fields);
  if (operation.type === 'delete_file') return [{ kind: 'delete', path }];
  if (operation.type === 'create_file') return readSection(`*** Add File: ${path}\n${asText(operation.diff) ?? ''}`);
  const envelope = [input?.json, ...['input', 'patch', 'patchText', 'diff', 'command', 'cmd'].map((key) => fields[key])]
    .map((value) => (Array.isArray(value) ? (asText(value.at(-1)) ?? toCommandLine(value)) : asText(value)))
    .find((text) => text && PATCH_SECTION.test(text));
  if (envelope)
    return envelope
      .replace(/^\*\*\* End Patch[\s\S]*/m, '')
      .split(PATCH_SECTION)
      .flatMap(readSection);
  if (input?.edits?.some((edit) => edit.path)) return input.edits.map((edit) => toReplacement(edit.path ?? path, edit));
  return fields.changes === undefined ? null : asList(fields.changes).map(asFields).flatMap(readReportedChange);
}

const toReplacement = (path: string, { before, after }: { before: string; after: string }): FileEvent => ({
  kind: 'replace',
  path,
  before,
  after,
  isWholeLines: true,
});

function readSection(section: string): FileEvent[] {
  const verb = /^\*\*\* (Add|Update|Delete) File: /.exec(section)?.[1];
  const { paths, edits } = readPatch(section);
  const [path, movedTo] = paths;
  if (!verb || path === undefined) return [];
  if (verb === 'Delete') return [{ kind: 'delete', path }];
  if (verb === 'Add') return [{ kind: 'write', path, text: edits.map(({ after }) => after).join(''), isNew: true }];
  const moves: FileEvent[] = [
    { kind: 'copy', path: movedTo ?? path, from: path },
    { kind: 'delete', path },
  ];
  return [...(movedTo ? moves : []), ...edits.map((edit) => toReplacement(edit.path, edit))];
}

/** `codex exec` names each file and the kind of change, and only in some versions gives a diff. */
function readReportedChange(change: Fields): FileEvent[] {
  const path = asText(change.path);
  const kind = asText(change.kind) ?? asText(asFields(change.kind).type);
  if (!path) return [];
  if (kind === 'delete') return [{ kind: 'delete', path }];
  return kind === 'update' ? readSection(`*** Update File: ${path}\n${asText(change.diff) ?? ''}`) : [];
}
