// Graders that look at what an agent left in its folder.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Grading } from '../config/suites';
import type { Mark } from '../evals/rows';
import { tellingLine } from '../formats/telling-line';
import type { Assignment } from './agent';
import { variablesOf } from './command-agent';
import { contentDigest } from './content-digest';
import { couldNotStart, describeExit, runShell, withScriptPaths } from './shell';

/** Set up before the agent starts, and called once it has ended. */
export type Check = () => Promise<Mark>;

export async function prepareChecks(assignment: Assignment): Promise<Check[]> {
  const { files, command } = assignment.grading;
  return [
    ...(files ? [await fileCheck(assignment.folder, files)] : []),
    ...(command ? [commandCheck(assignment, command)] : []),
  ];
}

async function fileCheck(folder: string, wanted: NonNullable<Grading['files']>): Promise<Check> {
  const { exists = [], contains = {}, unchanged = [] } = wanted;
  const digestOf = (path: string) => contentDigest(join(folder, path));
  const before = await Promise.all(unchanged.map(digestOf));
  return async () => {
    const findings: { name: string; problem: string | false }[] = [];
    for (const path of exists)
      findings.push({ name: `${path} exists`, problem: !(await digestOf(path)) && `${path} does not exist` });
    for (const [path, phrases] of Object.entries(contains)) {
      const text = await readFile(join(folder, path), 'utf8').catch(() => null);
      for (const phrase of phrases) {
        const problem = text === null ? `${path} does not exist` : `${path} does not contain "${phrase}"`;
        findings.push({ name: `${path} contains "${phrase}"`, problem: !text?.includes(phrase) && problem });
      }
    }
    for (const [index, path] of unchanged.entries()) {
      const after = await digestOf(path);
      const change = after === null ? 'deleted' : before[index] === null ? 'created' : 'changed';
      findings.push({ name: `${path} is unchanged`, problem: after !== before[index] && `${path} was ${change}` });
    }
    const problems = findings.flatMap(({ problem }) => problem || []);
    const criteria = findings.map(({ name, problem }) => ({ name, score: null, passed: !problem }));
    return {
      grader: 'files',
      passed: problems.length === 0,
      score: 1 - problems.length / (findings.length || 1),
      reason: [...new Set(problems)].join('; ') || undefined,
      details: { criteria, problems: [...new Set(problems)] },
    };
  };
}

function commandCheck(assignment: Assignment, command: string): Check {
  const { folder, root, limits } = assignment;
  // Decided now, so that the agent can't put a script of its own in the place of the check.
  const line = withScriptPaths(command, root, folder);
  return async () => {
    const signal = AbortSignal.timeout(Math.ceil(limits.timeoutSeconds * 1000));
    const exit = await runShell(line, { cwd: folder, env: variablesOf(assignment), signal });
    const said = tellingLine(`${exit.stdout.subarray(-20_000)}\n${exit.stderr}`);
    const grader = 'command';
    if (signal.aborted) return { grader, passed: false, score: 0, reason: `\`${command}\` timed out` };
    if (couldNotStart(exit)) return { grader, passed: null, error: `cannot run \`${command}\`: ${said}` };
    if (exit.code === 0) return { grader, passed: true, score: 1 };
    return { grader, passed: false, score: 0, reason: `\`${command}\` ${describeExit(exit, said)}` };
  };
}
