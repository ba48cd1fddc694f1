import { sumOf } from '../../../util/collections';
import { formatCount, plural } from '../../../util/numbers';
import {
  type ChangedFile,
  type ChangedHunk,
  type CommandKind,
  type FileSteps,
  type Gap,
  isHunk,
  type RunChanges,
} from './types';

export const STATUS_WORDS: Record<ChangedFile['status'], string> = {
  created: 'New',
  edited: 'Edited',
  written: 'Written whole',
  deleted: 'Deleted',
};

export const COMMAND_WORDS: Record<CommandKind, string> = {
  git: 'Git',
  formatter: 'Formatters',
  program: 'Scripts and other programs',
};

export const GAP_WORDS: Record<Gap['kind'], string> = {
  unrecorded: 'The file may have changed here in a way that the run does not record.',
  mismatch: 'This step shows other text than the earlier steps left. Something else may have changed the file.',
  unplaced: 'The run does not show where this edit falls among the earlier ones.',
};

export const countLines = ({ parts }: Pick<ChangedFile, 'parts'>, sign: '+' | '-'): number =>
  sumOf(parts.filter(isHunk), ({ lines }) => lines.filter((line) => line.sign === sign).length);

export const hasGap = ({ parts }: ChangedFile): boolean => !parts.every(isHunk);

/** The files that steps may have changed without saying how, with or without a diff of the rest. */
export const listDoubtedFiles = ({ files, unrecorded }: RunChanges): FileSteps[] => [
  ...files
    .map(({ path, parts }) => ({
      path,
      steps: parts.flatMap(({ kind, steps }) => (kind === 'unrecorded' ? steps : [])),
    }))
    .filter(({ steps }) => steps.length > 0),
  ...unrecorded,
];

export const hasDoubts = (changes: RunChanges): boolean =>
  listDoubtedFiles(changes).length > 0 || Object.values(changes.commands).some((steps) => steps.length > 0);

export function describeChanges(changes: RunChanges): string {
  const { files, undone } = changes;
  if (files.length === 0) {
    if (hasDoubts(changes) || changes.patch) return 'The steps show no lasting change to any file’s text.';
    return undone.length ? 'The run’s edits left no change.' : 'The run records no tool call that edits a file.';
  }
  const [added, removed] = (['+', '-'] as const).map((sign) => sumOf(files, (file) => countLines(file, sign)));
  const whole = files.filter(({ status }) => status === 'written').length;
  const amounts = [
    (added || removed) && `${plural(added ?? 0, 'line')} added and ${formatCount(removed ?? 0)} removed`,
    whole && `${plural(whole, 'file')} written whole`,
  ].filter(Boolean);
  return `The steps show changes to ${plural(files.length, 'file')}${amounts.length ? `: ${amounts.join(', and ')}` : ''}.`;
}

export function describePlace({ kind, oldStart, newStart }: ChangedHunk): string {
  if (kind === 'text') return 'The whole text. The run does not show what it replaced, if anything.';
  if (kind === 'everywhere') return 'At every occurrence. The run does not show where.';
  if (newStart !== null) return `Line ${formatCount(newStart)}`;
  return oldStart === null
    ? 'The edit’s own text, which may start or end within a line. The run does not show where in the file.'
    : `Line ${formatCount(oldStart)} of the earlier text`;
}
