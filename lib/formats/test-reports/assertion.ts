// The main error line of a failed test's output, and the two values that it compared.
import type { Check } from '../../model/evidence';
import { oneLine } from '../../util/text';

const MAX_MESSAGE_LENGTH = 300;
const MAX_VALUE_LENGTH = 2000;
const MAX_DETAIL_LENGTH = 6000;
const MAX_LINE_LENGTH = 2000;

const EXCEPTION =
  /^(?:[\w$]+\.)*(?:[A-Z]\w*)?(?:Error|Exception|Warning|Exit|Expired|Failed|Failure)(?: \[\w+\])?(?::|$)/;
/** An XML formatter indents a report's text and shrinks its runs of spaces, after which only an exception's line shows. */
const PYTEST_MARK = /^E(?: {2,}|$)|^ +E [\w.]*(?:Error|Exception): /;
/** It says less than its source line does. */
const BARE_ASSERTION = /^(?:AssertionError|(?:AssertionError: )?assert (?:not )?(?:False|True|None))$/;
const NOISE_LINE = /^(?:at |File "|Traceback |note: |[-=^~_ ]+$|thread '.*' panicked at \S+$|Error Trace:)/;

/** Pytest marks the lines of each exception. Of a chain, the last is the one that failed the test. */
function findMarkedLines(lines: string[]): string[] {
  const end = lines.findLastIndex((line) => PYTEST_MARK.test(line)) + 1;
  const start = lines.slice(0, end).findLastIndex((line) => !PYTEST_MARK.test(line)) + 1;
  return lines.slice(start, end).map((line) => line.trimStart().slice(1));
}

/** The lines from the main error line on. */
function findErrorLines(lines: string[]): string[] {
  const marked = findMarkedLines(lines);
  const own = (marked.length ? marked : lines).map((line) => line.trim()).filter(Boolean);
  if (marked.length) {
    const source = lines.findLast((line) => /^>\s+assert/.test(line));
    if (source && !/[([{,]$|assert False\b/.test(source) && BARE_ASSERTION.test(own[0] ?? ''))
      return [source.slice(1).trim()];
    // A failure in another process is wrapped, with that process's traceback in its message.
    const inner =
      own.slice(1).some((line) => line.includes('File "')) && own.slice(1).findLast((line) => EXCEPTION.test(line));
    if (inner)
      return own[0]?.startsWith('AssertionError: ')
        ? [`${own[0].replace(/:? *(?:Traceback \(most.*|File ".*)?$/, '')}:`, inner]
        : [inner];
    // A syntax error opens with its place and its source line.
    const start = own[0]?.startsWith('File "') ? own.findIndex((line) => EXCEPTION.test(line)) : 0;
    return own.slice(Math.max(start, 0));
  }
  // Testify labels every failed assertion `Error:`, which is no exception, and gives the test's own words last.
  const labelled = own.findIndex(
    (line, at) => /^Error:\s/.test(line) && own.slice(0, at).some((one) => one.startsWith('Error Trace:')),
  );
  if (labelled >= 0) {
    const [said = '', ...rest] = own.slice(labelled).map((line) => line.replace(/^Error:\s+/, ''));
    const next = rest.findIndex((line) => line.startsWith('Error Trace:'));
    const block = next < 0 ? rest : rest.slice(0, next);
    const note = block.map((line) => /^Messages:\s+(.+)/.exec(line)?.[1]).find(Boolean);
    const finding = /^expected *:/.test(block[0] ?? '') ? said.replace(/:$/, '') : said;
    return [note ? `${note}: ${finding}` : finding, ...block];
  }
  // Python indents the frames of a traceback, and not the exception after them.
  const frame = lines.findLastIndex((line) => /^ {2}File ".*", line \d/.test(line));
  const raised = frame < 0 ? -1 : lines.findIndex((line, at) => at > frame && /^[A-Za-z_]/.test(line));
  // A bare `assert` raises with no message, so its source line is all that there is.
  if (lines[raised] === 'AssertionError' && raised > frame + 1) return [lines[frame + 1]?.trim() ?? ''];
  if (raised >= 0) return lines.slice(raised).map((line) => line.trim());
  const named = own.findIndex((line) => EXCEPTION.test(line));
  return own.slice(named >= 0 ? named : Math.max(own.findIndex(isRelevant), 0));
}

const isRelevant = (line: string): boolean => !NOISE_LINE.test(line);

function formatMessage([first = '', ...rest]: string[]): string {
  const line = first.replace(/^AssertionError(?: \[\w+\])?: (?=\S)/, '');
  // `AssertionError:` alone, or "Compilation failed:", only announces the next line.
  const next = line.endsWith(':') ? rest.find((one) => one && isRelevant(one) && !one.startsWith('assert ')) : '';
  return oneLine(next ? `${line.replace(/^AssertionError:$/, '')} ${next}` : line, MAX_MESSAGE_LENGTH);
}

type Sides = Pick<Check, 'expected' | 'found'>;

const VALUE = String.raw`('[^']*'|"[^"]*"|\[.*?\]|\{.*?\}|[^\s,;]*[^\s,;.])`;
const EXPECTED_THEN_FOUND = new RegExp(
  String.raw`\b(?:expected|want(?:ed)?):? ${VALUE}[,;.]? (?:but )?(?:got|found|was|received|actual):? ${VALUE}(?=[.,;]?$|[.,;] )`,
  'i',
);
const FOUND_THEN_EXPECTED = new RegExp(String.raw`(?:\bgot:?| =) ${VALUE}[,;]? (?:want|expected):? ${VALUE}\.?$`, 'i');
const CHAI = /^expected (.+?) to (?:be|(?:deeply |strictly )?equal) (.+?)(?: \/\/ .*)?$/;
const LITERAL = /^(?:-?[\d.]+|'[^']*'|"[^"]*"|\[[^()]*\]|\{[^()]*\}|True|False|None)$/;

/** `assert a == b` does not say which side is expected, unless its source line has a literal on one side only. */
function readPytestSides(lines: string[], telling: string[]): Sides {
  const source = /^>\s+assert (.+?) == (.+?)(?:, [(f]?["'(].*|, \()?$/.exec(
    lines.findLast((line) => line[0] === '>') ?? '',
  );
  const values = telling.map((line) => /^(?:AssertionError: )?assert (.+) == (.+)$/.exec(line)).find(Boolean);
  if (!source || !values || values[0].split(' == ').length > 2 || /\.\.\.|assert \(/.test(values[0])) return {};
  const [isLeft, isRight] = source.slice(1).map((side) => LITERAL.test(side) || /^expected\w*$/i.test(side));
  if (isLeft === isRight) return {};
  return isRight ? { expected: values[2], found: values[1] } : { expected: values[1], found: values[2] };
}

function readSides(lines: string[], telling: string[], message: string): Sides {
  const labelled = (label: RegExp) => telling.map((line) => label.exec(line)?.[1]).find(Boolean);
  const expected = labelled(/^(?:expected(?: value)?|wanted|desired) *: +(.+)/i);
  const found = labelled(/^(?:received(?: value)?|actual|got|found|obtained) *: +(.+)/i);
  if (expected && found) return { expected, found };
  const forward = EXPECTED_THEN_FOUND.exec(message);
  if (forward) return { expected: forward[1], found: forward[2] };
  const backward = FOUND_THEN_EXPECTED.exec(message) ?? CHAI.exec(message);
  if (backward && /^[-\d'"[{]|^(?:true|false|null|undefined)$/.test(backward[2] ?? ''))
    return { expected: backward[2], found: backward[1] };
  return readPytestSides(lines, telling);
}

/** The error is at the end of a traceback and at the start of other output, so the middle is cut. */
function clipDetail(text: string): string {
  if (text.length <= MAX_DETAIL_LENGTH) return text;
  return `${text.slice(0, MAX_DETAIL_LENGTH / 3)}\n…\n${text.slice((-2 * MAX_DETAIL_LENGTH) / 3)}`.toWellFormed();
}

/** A test's check. `output` is what its runner printed about its failure. */
export function makeTestCheck(name: string, passed: boolean | null, output = ''): Check {
  const check: Check = { name, kind: 'test', passed, counts: true };
  const text = output.trimEnd().replace(/^\s*\n/, '');
  if (passed !== false || !text) return check;
  const lines = text.split(/\r?\n/).map((line) => line.slice(0, MAX_LINE_LENGTH));
  const errorLines = findErrorLines(lines);
  const message = formatMessage(errorLines);
  const { expected, found } = readSides(lines, errorLines, message);
  const hasSides = expected !== found && String(expected).length + String(found).length <= MAX_VALUE_LENGTH;
  return {
    ...check,
    ...(message && { message }),
    ...(text.trim() !== message && { detail: clipDetail(text) }),
    ...(hasSides && { expected, found }),
  };
}
