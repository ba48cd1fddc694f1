import { expect } from 'vitest';
import { buildRunChanges } from '../../lib/features/runs/changes/changes';
import { describeResult } from '../../lib/formats/claude/tools';
import { describeTool } from '../../lib/formats/tools/describe';

export const toText = (lines) => lines.map((line) => `${line}\n`).join('');
export const numbered = (lines, first = 1) =>
  toText(lines.map((line, at) => `${String(first + at).padStart(6)}\t${line}`));
export const FILE = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten', 'eleven', 'twelve'];

export function call(tool, input, output = '', { outcome = 'ok', ...detail } = {}) {
  const { facts, body } = describeTool(tool, input);
  return {
    kind: 'tool',
    tool,
    thread: 'main',
    startedAt: null,
    outcome,
    ...facts,
    body,
    result: describeResult(facts.toolKind, output, detail),
  };
}
export const sh = (command, output, options) => call('bash', { command }, output, options);
export const read = (lines = FILE) => call('Read', { file_path: '/repo/a.txt' }, numbered(lines).trimEnd());
export const edit = (before, after, options, more) =>
  call('Edit', { file_path: '/repo/a.txt', old_string: before, new_string: after, ...more }, '', options);
export const patch = (text) => call('apply_patch', `*** Begin Patch\n${text}\n*** End Patch`);

export const follow = (steps, family = 'claude', artifacts = []) =>
  buildRunChanges(
    { run: { cwd: '/repo', steps }, inputOf: (s) => s.body, outputOf: (s) => s.result },
    family,
    artifacts,
  );

/** Each part on a line: its numbers, its changed lines and its steps. */
export const sketch = ({ parts }) =>
  parts.map(({ kind, oldStart, newStart, lines, steps }) => {
    const shown = lines
      ?.filter(({ sign }) => sign !== ' ' || kind === 'text')
      .map(({ sign, text }) => sign.trim() + text);
    return `${kind} ${lines ? `${oldStart}/${newStart} ${shown.join(' ')} ` : ''}@${steps}`;
  });
export const sketchAll = (changes) => Object.fromEntries(changes.files.map((file) => [file.path, sketch(file)]));

/** Applies hunks at the very lines that they name, and fails if a line or a number is wrong. */
export function applyExactly(original, hunks) {
  const result = [];
  let at = 0;
  for (const { oldStart, newStart, lines } of hunks) {
    result.push(...original.slice(at, oldStart - 1));
    at = oldStart - 1;
    expect(newStart).toBe(result.length + 1);
    for (const { sign, text } of lines) {
      if (sign !== '+') expect(text ?? original[at]).toBe(original[at++]);
      if (sign !== '-') result.push(text);
    }
  }
  return [...result, ...original.slice(at)];
}
