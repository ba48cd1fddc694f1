// Follows a run's calls in order, and gives the net change of each file.
import {
  keepsShellFolder,
  mayChangeFiles,
  readFileEvents,
  recordsExitStatus,
  reportsFailure,
} from '../../../formats/tools/file-events';
import type { Artifact } from '../../../model/evidence';
import { isToolError } from '../../../model/step';
import type { Transcript } from '../../failures/attempt';
import { type Call, isSamePath, listPatchedFiles } from '../../failures/tests/changes';
import { FileTree } from './file-tree';
import { readShellLine } from './shell-line';
import type { RunChanges } from './types';

export function buildRunChanges(
  { run, inputOf, outputOf }: Transcript,
  family: string,
  artifacts: Artifact[],
): RunChanges {
  const tree = new FileTree(run.cwd);
  const failed: number[] = [];
  const folders = new Map<string, string>();
  for (const { call, number } of listCalls(run.steps)) {
    const step = { number, isUnconfirmed: call.outcome === 'unanswered' };
    if (call.toolKind === 'other') {
      if (call.outcome !== 'denied') tree.commands.program.push(number);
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
    if (!isToolError(call.outcome) && !(call.toolKind === 'edit' && reportsFailure(output)))
      for (const event of readFileEvents(call, inputOf(call), output)) tree.apply(event, step);
    else if (call.toolKind === 'edit') failed.push(number);
  }
  const changes = tree.summarise();
  const patch = artifacts.find(({ kind, text }) => kind === 'patch' && text.trim() !== '');
  const isShown = (path: string) => changes.files.some((file) => isSamePath(file.path, path));
  const otherFiles = listPatchedFiles(patch?.text ?? '').filter((path) => !isShown(path));
  return { ...changes, failed, patch: patch ? { name: patch.name, otherFiles } : null };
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
