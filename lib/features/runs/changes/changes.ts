// Follows a run's calls in order, and gives the net change of each file.
import {
  keepsShellFolder,
  mayChangeFiles,
  readFileEvents,
  readUnknownEdit,
  recordsExitStatus,
  reportsFailure,
} from '../../../formats/tools/file-events';
import type { Artifact } from '../../../model/evidence';
import { SUBMITTED_PATCH } from '../../../model/file-event';
import { isToolError } from '../../../model/step';
import type { Transcript } from '../../failures/attempt';
import { type Call, isSamePath, listPatchedFiles } from '../../failures/tests/changes';
import { FileTree } from './file-tree';
import { readShellLine } from './shell-line';
import type { PatchPlace, RunChanges } from './types';

export function buildRunChanges(transcript: Transcript, family: string, artifacts: Artifact[]): RunChanges {
  const { run, inputOf, outputOf } = transcript;
  const tree = new FileTree(run.cwd);
  const failed: number[] = [];
  const folders = new Map<string, string>();
  for (const { call, number } of listCalls(run.steps)) {
    const step = { number, isUnconfirmed: call.outcome === 'unanswered' };
    if (call.toolKind === 'other') {
      const edit = readUnknownEdit(outputOf(call));
      if (edit) tree.apply(edit, step);
      else if (call.outcome !== 'denied') tree.commands.program.push(number);
      continue;
    }
    if (call.toolKind === 'shell') {
      if (call.outcome === 'denied') continue;
      // PowerShell's lines are not parsed.
      if (!call.commands) tree.commands.program.push(number);
      const line = call.commands ? (call.command ?? inputOf(call)?.command ?? '') : '';
      const start = folders.get(call.thread) ?? '';
      const { events, folder } = readShellLine(line, {
        outcome: call.outcome === 'ok' && !recordsExitStatus(family) ? 'unanswered' : call.outcome,
        output: outputOf(call)?.text ?? '',
        start,
      });
      for (const event of events) tree.apply(event, step);
      if (keepsShellFolder(family)) folders.set(call.thread, folder);
      continue;
    }
    const output = outputOf(call);
    if (isToolError(call.outcome) || (call.toolKind === 'edit' && reportsFailure(output))) {
      if (call.toolKind === 'edit') failed.push(number);
      continue;
    }
    for (const event of readFileEvents(call, inputOf(call), output)) tree.apply(event, step);
  }
  const changes = tree.summarise();
  const patch = findPatch(transcript, artifacts);
  const isShown = (path: string) => changes.files.some((file) => isSamePath(file.path, path));
  const otherFiles = listPatchedFiles(patch?.text ?? '').filter((path) => !isShown(path));
  return { ...changes, failed, patch: patch && { ...patch.place, otherFiles } };
}

/** An attempt's artifact; else what the run's last step shows, where that step hands in a patch. */
function findPatch(
  { run, inputOf, outputOf }: Transcript,
  artifacts: Artifact[],
): { place: PatchPlace; text: string } | null {
  const artifact = artifacts.find(({ kind, text }) => kind === 'patch' && text.trim() !== '');
  if (artifact) return { place: { name: artifact.name }, text: artifact.text };
  const last = run.steps.findLast(({ kind, summary }) => kind === 'tool' || summary === SUBMITTED_PATCH);
  if (!last || (last.kind === 'tool' && !/submit/i.test(`${last.tool} ${last.command}`))) return null;
  const text = (last.kind === 'tool' ? outputOf(last) : inputOf(last))?.text ?? '';
  return /^\s*diff --git /.test(text) ? { place: { step: last.id }, text } : null;
}

const isOfFiles = ({ tool, toolKind }: Call): boolean =>
  toolKind === 'other' ? mayChangeFiles(tool) : ['shell', 'read', 'edit'].includes(toolKind);

/** A subagent's steps stand under the call that started it, so calls are put in the order of time where all have one. */
function listCalls(steps: Transcript['run']['steps']): { call: Call; number: number }[] {
  const calls = steps.flatMap((call, index) =>
    call.kind === 'tool' && isOfFiles(call) ? { call, number: index + 1 } : [],
  );
  const isTimed = calls.every(({ call }) => call.startedAt !== null);
  const hasThreads = calls.some(({ call }) => call.thread !== calls[0]?.call.thread);
  return isTimed && hasThreads ? calls.sort((a, b) => (a.call.startedAt ?? 0) - (b.call.startedAt ?? 0)) : calls;
}
