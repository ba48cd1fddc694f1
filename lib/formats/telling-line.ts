import { oneLine, stripAnsi } from '../model/text';

const WINDOW = 20_000;
const SAYS_NOTHING =
  /^(?:(?:error: )?exit(?:ed with)? code:? -?\d+|error:?|traceback \(most recent call last\):|[\W_]*)$/i;
/** From the most telling to the least. */
const SIGNS = [
  /^(?:E\s+)?[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S/,
  /\b(?:error(?: TS\d+|\[\w+\])?|fatal|panic): \S/i,
  /\b(?:not found|no such|denied|refused|timed out|cannot|can't|unable to)\b/i,
  /\b(?:FAIL(?:ED)?|ERR!|failed|error)\b/i,
];

/** The line of a failed call's output that says most about the failure: the exception, not "Exit code 1". */
export function tellingLine(output: string): string {
  const ends = output.length > 2 * WINDOW ? `${output.slice(0, WINDOW)}\n${output.slice(-WINDOW)}` : output;
  const lines = stripAnsi(ends)
    .replace(/<\/?tool_use_error>/g, '')
    .split('\n')
    .map((line) => line.trim().slice(0, 1000));
  const telling = lines.filter((line) => !SAYS_NOTHING.test(line));
  for (const sign of SIGNS) {
    const found = telling.find((line) => sign.test(line));
    if (found) return oneLine(found);
  }
  return oneLine(telling[0] ?? lines[0] ?? '');
}
