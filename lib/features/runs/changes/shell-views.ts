// The part of a file that a shell line prints, for the few lines whose output is certain to be that and nothing else.
import { readBareOutput, readNumbered, TAB_NUMBER } from '../../../formats/tools/excerpts';
import type { FileEvent } from '../../../model/file-event';

const FILE = String.raw`(\w[\w./-]*|[./][\w./-]+)`;
const RANGE = String.raw`sed -n ['"]?(\d+)(?:,(\d+))?p['"]?`;
const SLICE = String.raw`(?: \| (?:${RANGE}|(?:head|tail)(?: -n)? [-+]?\d+))*`;
const NUMBERED = new RegExp(`^(?:nl -ba|cat -n) ${FILE}${SLICE}$`);
const GREP = new RegExp(
  String.raw`^grep(?: -[ABC] ?\d+)* -n(?: -[ABC] ?\d+)* (?:"[^"]*"|'[^']*'|\w+) ${FILE}(?: -[ABC] ?\d+)*$`,
);
const BARE = new RegExp(String.raw`^(?:cat|${RANGE}|head -(?:n ?)?(\d+)) ${FILE}$`);

/** `words` is the line's last pipeline, as written. */
export function readShellView(words: string, output: string): FileEvent[] {
  const [numbered, grepped] = [NUMBERED.exec(words)?.[1], GREP.exec(words)?.[1]];
  const listed = numbered ?? grepped;
  if (listed) {
    // A harness that trims the output takes the last line's trailing space too.
    const whole = output.slice(0, output.lastIndexOf('\n') + 1);
    const excerpts = readNumbered(whole, numbered ? TAB_NUMBER : /^(\d+)[:-]/);
    const isAll = numbered && !words.includes('|') && excerpts.length === 1 && readBareOutput(output, words) !== null;
    return excerpts.map((excerpt) => ({ kind: 'shown', path: listed, ...excerpt, reachesEnd: Boolean(isAll) }));
  }
  const [, from = '1', to, head, path] = BARE.exec(words) ?? [];
  const lines = path ? readBareOutput(output, words) : null;
  if (!path || !lines) return [];
  const asked = words.startsWith('cat') ? Infinity : Number(head ?? to ?? from) - Number(from) + 1;
  if (lines.length > asked) return [];
  return [{ kind: 'shown', path, firstLine: Number(from), lines, reachesEnd: lines.length < asked }];
}
