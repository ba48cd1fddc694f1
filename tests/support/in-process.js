import { CommanderError } from 'commander';
import { vi } from 'vitest';
import { program } from '../../cli/definitions';
import { isUserError } from '../../lib/util/errors';

function replaceEnvironment(variables) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
}

/**
 * Runs a command in the test's own process, which saves loading Spoor for each call. The command sees only `env`, and
 * has no standard input. Calls can't overlap, since they take over the process.
 */
export async function inProcess(args, { folder, env }) {
  const before = { folder: process.cwd(), env: { ...process.env }, listeners: process.listeners('exit') };
  const printed = { stdout: '', stderr: '' };
  const spies = Object.keys(printed).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      printed[name] += text;
      return true;
    }),
  );
  process.chdir(folder);
  replaceEnvironment(env);
  try {
    await program.parseAsync(args, { from: 'user' });
    const json = args.includes('--json') && printed.stdout ? JSON.parse(printed.stdout) : undefined;
    return { status: process.exitCode ?? 0, ...printed, json };
  } catch (error) {
    if (error instanceof CommanderError) return { status: error.exitCode && 2, ...printed };
    if (!isUserError(error)) throw error;
    return { status: 2, ...printed, stderr: `${printed.stderr}error: ${error.message}\n` };
  } finally {
    for (const listener of process.rawListeners('exit'))
      if (!before.listeners.includes(listener.listener ?? listener)) listener();
    for (const spy of spies) spy.mockRestore();
    replaceEnvironment(before.env);
    process.chdir(before.folder);
    process.exitCode = undefined;
  }
}
