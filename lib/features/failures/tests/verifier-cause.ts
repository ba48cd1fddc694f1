// The grader or its environment broke, so the verdict says nothing about the agent.
import { type Check, isMissed } from '../../../model/evidence';
import { baseName } from '../../../util/paths';
import { escapeRegExp } from '../../../util/text';
import type { GradedAttempt } from '../attempt';
import { type CandidateCause, certainCause } from '../choose-cause';
import { clipSentence } from '../sentence';
import { makeSignature } from '../signatures/signatures';
import { isSamePath, listChanges, listPatchedFiles, listPatches } from './changes';
import { readTask } from './task';
import { findLastException, readLastLines } from './verifier-output';
import { code, quoteBetween } from './wording';

const NO_COMMAND = /(?:^|[ /])([\w.+-]+): (?:command )?not found$|command not found: ([\w.+-]+)/;
const NO_RUNNER = /No module named '?(pytest\w*|nose2?|tox|coverage)\b/;
const NO_NETWORK =
  /^curl: \((?:[5-7]|18|28|35|5[256]|92)\) (?!.*(?:localhost|127\.0\.0\.1))|could not resolve (?:host|proxy)|temporary failure (?:in name resolution|resolving)|failed to (?:download|fetch)\b|network is unreachable|\beai_again\b/i;
const NO_MEMORY = /out.of.memory|\boom.?kill|cannot allocate memory/i;
const SHELL_PROMPT = /^\S+@\S+[#$]$/;
const NO_DISK = /no space left on device/i;

/** promptfoo's words for a check whose own code is wrong. One that throws on an answer that is not JSON is sound. */
const BROKEN_CHECK =
  /^Custom function (?:must return|threw error: (?:"\[object Object\]" is not valid JSON|\w+ is not defined|Invalid regular expression))/;

const TITLES = {
  'check-code': 'A check’s own code is broken',
  'no-reward': 'The grader wrote no reward',
  timeout: 'The grader ran out of time',
  unreadable: 'The grader’s output held no result',
  error: 'The grader ended with an error',
  download: 'The grader could not download its tools',
  'test-file': 'The grader’s own test file is broken',
  memory: 'The grader ran out of memory',
  disk: 'The grader’s disk was full',
};

/** What a harness says of its own grading, in a result's error. */
const STATED: [RegExp, keyof typeof TITLES][] = [
  [/reward.?file.?(?:not.?found|empty)|no reward file/i, 'no-reward'],
  [/^(?:verifier ?timeout|test timeout$|the (?:tests|evaluation|verifier) timed out)/i, 'timeout'],
  [/^parse error$|^VerifierOutputParseError/, 'unreadable'],
  [/^(?:AddTestsDir|DownloadVerifierDir|Verifier\w*)Error/, 'error'],
  [/^The (?:evaluation|tests) (?:raised|could not|left no)/, 'error'],
];

function blameGrader(id: keyof typeof TITLES, sentence: string, subject?: string): CandidateCause {
  // The machine ran short, and the grader and the case may well be sound.
  const kind = id === 'memory' || id === 'disk' ? 'environment' : 'verifier';
  const sign = makeSignature(kind, [id], TITLES[id], sentence.replace(/\.$/, ''));
  return certainCause({ ...sign, subject }, sentence);
}

function blameAgent(stopped: string, owed: string): CandidateCause {
  const title = 'A program that the task was about did not work';
  const sentence = `${stopped}. It needs ${code(owed)}, which the task names or the run changed.`;
  const sign = makeSignature('wrong-state', ['tests', 'owed tool'], title, sentence);
  return certainCause({ ...sign, subject: owed }, sentence);
}

/** The task names it, or the run changed it, so its absence is the agent's doing. */
function isAgentsToProvide(attempt: GradedAttempt, name: string): boolean {
  const isAsked = new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`, 'i').test(readTask(attempt));
  return isAsked || listChanges(attempt.transcript).some(({ path }) => baseName(path) === name);
}

function findMissingTool(attempt: GradedAttempt, lines: string[]): CandidateCause | null {
  const line = lines.findLast((one) => NO_COMMAND.test(one) || NO_RUNNER.test(one));
  const [, before, after] = NO_COMMAND.exec(line ?? '') ?? NO_RUNNER.exec(line ?? '') ?? [];
  const [tool, download] = [before ?? after, lines.find((one) => NO_NETWORK.test(one))];
  // Setup scripts carry on past such errors, so a later exception is what stopped the tests.
  const isPassedOver = (one: string) => findLastException(lines.slice(lines.lastIndexOf(one) + 1)) !== null;
  if (!line || !tool || isPassedOver(line)) {
    if (!download || isPassedOver(download)) return null;
    return blameGrader('download', quoteBetween('No test ran: the grader’s own download failed', download.trim(), '.'));
  }
  const missing = code(NO_COMMAND.test(line) ? `${tool}: command not found` : `No module named ${tool}`);
  const stopped = `No test ran: the grader stopped at ${missing}`;
  if (download)
    return blameGrader('download', quoteBetween(`${stopped}, after its download failed`, download.trim(), '.'), tool);
  // With the network up, an installer fails where the task was to mend the program that fetches it.
  const fetchers = ['curl', 'wget'].filter((program) => lines.some((one) => one.includes(program)));
  const owed = [tool, ...fetchers].find((name) => isAgentsToProvide(attempt, name));
  if (owed) return blameAgent(stopped, owed);
  const sign = makeSignature('verifier', [`tool ${tool}`], `The grader lacks ${code(tool)}`, stopped);
  return certainCause({ ...sign, subject: tool }, `${stopped}.`);
}

/** A test file that fails to load on a line of its own that calls and imports nothing, and that the agent left alone. */
function findBrokenTestFile(attempt: GradedAttempt, check: Check): CandidateCause | null {
  const { message = '', detail = '' } = check;
  const name = /^(?:\.\.?\/)*([^\s:]+\.py)(?: - |$)/.exec(check.name)?.[1];
  if (!name || !/^(?:Syntax|Indentation|Type)Error:/.test(message)) return null;
  const frames = [...detail.matchAll(/^(\S+):\d+: in .*\n(.*)|^E +File "([^"]+)"/gm)];
  const last = frames.at(-1);
  const isOwn = (path = '') => baseName(path) === baseName(name);
  const isInOwnLine = last?.[3]
    ? isOwn(last[3])
    : isOwn(last?.[1]) && frames.length === 1 && !/\(|import /.test(last?.[2] ?? '');
  const changed = [
    ...listChanges(attempt.transcript).map(({ path }) => path),
    ...listPatches(attempt.evidence).flatMap(listPatchedFiles),
  ];
  if (!isInOwnLine || changed.some((path) => isSamePath(path, name))) return null;
  const sentence = quoteBetween(`No test ran: the grader’s own ${code(name)} failed to load`, message, '.');
  return { ...blameGrader('test-file', sentence, name), checks: [check.name] };
}

/** Only if no sound check failed too, since that one would have failed the attempt anyway. */
function findBrokenChecks(missed: Check[]): CandidateCause | null {
  if (missed.length === 0 || !missed.every(({ message = '' }) => BROKEN_CHECK.test(message))) return null;
  const said = missed[0]?.message?.replace(/\s+Stack Trace:.*/s, '');
  const sentence = quoteBetween('The code of a check failed', said, '.');
  return { ...blameGrader('check-code', sentence), checks: missed.map(({ name }) => name) };
}

/** The last line tells a slow download from a test that hung. */
function wordEnding(lines: string[]): string {
  const last = lines.findLast((line) => /[a-z]{3}/i.test(line) && !SHELL_PROMPT.test(line));
  return last ? ` Its output ends at ${code(last, 80)}.` : '';
}

function findStatedFault({ grade }: GradedAttempt, lines: string[]): CandidateCause | null {
  const said = (grade.error ?? (grade.verdict === 'errored' ? grade.reason : null) ?? '').slice(0, 500);
  const [, id] = STATED.find(([pattern]) => pattern.test(said)) ?? [];
  const quote = code(said.replace(/ at [\\/]\S+.*/s, ''), 120);
  if (id) {
    const fault = blameGrader(id, said.startsWith('The ') ? `${said.replace(/\.$/, '')}.` : `${TITLES[id]}: ${quote}.`);
    const isCutShort = id === 'timeout' || id === 'unreadable';
    return isCutShort ? { ...fault, sentence: clipSentence(fault.sentence + wordEnding(lines)) } : fault;
  }
  if (!/^infra(?:structure)? failure/i.test(said)) return null;
  if (NO_MEMORY.test(said)) return blameGrader('memory', `${TITLES.memory}.`);
  return blameGrader('error', `${TITLES.error}: ${quote}.`);
}

function findExhaustion(lines: string[]): CandidateCause | null {
  const line = lines.slice(-10).findLast((one) => NO_MEMORY.test(one) || NO_DISK.test(one));
  if (!line) return null;
  const id = NO_DISK.test(line) ? 'disk' : 'memory';
  return blameGrader(id, `${TITLES[id]}: ${code(line, 120)}.`);
}

/** The harness found no result in the output, which follows from whatever stopped the tests. */
export const isUnparsed = ({ grade }: GradedAttempt): boolean => /parse.?error/i.test(grade.error ?? '');

export function findVerifierCause(attempt: GradedAttempt): CandidateCause | null {
  const lines = readLastLines(attempt.evidence);
  const missed = attempt.evidence.checks.filter(isMissed);
  const [first, another] = missed;
  const broken = (first && !another ? findBrokenTestFile(attempt, first) : null) ?? findBrokenChecks(missed);
  const printed = broken ?? findMissingTool(attempt, lines) ?? findExhaustion(lines);
  if (printed) return printed;
  const stated = findStatedFault(attempt, lines);
  // A harness also finds no result where the agent's code stopped the tests from loading.
  const isAgentsCode = attempt.evidence.checks.some(({ message }) => message) || findLastException(lines) !== null;
  return stated && isAgentsCode && isUnparsed(attempt) ? null : stated;
}
