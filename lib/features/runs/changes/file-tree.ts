// The files that a run has met, and what each event does to them.
import { joinLines } from '../../../model/file-event';
import { getOrAdd } from '../../../util/collections';
import { baseName, isAbsolute, resolveSegments, splitPath } from '../../../util/paths';
import { expandCommands, operands } from '../../../util/shell/commands';
import { followShell, joinPath } from '../../../util/shell/writes';
import { listPatchedFiles, listScriptWrites } from '../../failures/tests/changes';
import { classifyCommand, mayWrite, stagesFiles } from './commands';
import { FileHistory } from './file-history';
import { planSed } from './sed';
import type { ShellEvent } from './shell-line';
import { isHunk, type RunChanges, sortSteps } from './types';

interface Step {
  number: number;
  isUnconfirmed: boolean;
}

export class FileTree {
  readonly commands: RunChanges['commands'] = { git: [], formatter: [], program: [] };
  private readonly files = new Map<string, FileHistory>();
  private readonly unconfirmed = new Set<number>();
  /** The text that the run last put in each file, by its last name, for when it is started as a script. */
  private readonly scripts = new Map<string, string>();
  /** Paths that `rm` named before any step showed them. What they held is lost, whatever comes after. */
  private readonly removedUnseen = new Set<string>();
  private hasStaged = false;

  constructor(private readonly cwd: string | null) {}

  apply(event: ShellEvent, { number: step, isUnconfirmed }: Step): void {
    if (isUnconfirmed) this.unconfirmed.add(step);
    if (event.kind === 'other') this.applyOther(event, step);
    else if (event.kind === 'shown') this.open(event.path).show(event, step);
    else if (event.kind === 'delete') this.open(event.path, step).delete(step);
    else if (event.kind === 'remove') this.remove(event.path, step);
    else if (event.kind === 'restore') this.restore(event.path, step);
    else this.edit(event, step);
  }

  summarise(): Omit<RunChanges, 'failed' | 'patch'> {
    const { git, formatter, program } = this.commands;
    const commands = { git: sortSteps(git), formatter: sortSteps(formatter), program: sortSteps(program) };
    const changes: Omit<RunChanges, 'failed' | 'patch'> = { files: [], undone: [], unrecorded: [], commands };
    for (const [key, file] of this.files) {
      if (file.steps.length === 0) continue;
      const entry = { path: this.shorten(key), steps: sortSteps(file.steps) };
      const net = file.summarise();
      if (!net) changes[this.removedUnseen.has(key) ? 'unrecorded' : 'undone'].push(entry);
      else if (net.parts.length > 0 && !net.parts.some(isHunk)) changes.unrecorded.push(entry);
      else
        changes.files.push({ ...entry, ...net, unconfirmed: entry.steps.filter((step) => this.unconfirmed.has(step)) });
    }
    changes.files.sort((a, b) => (a.steps[0] ?? 0) - (b.steps[0] ?? 0));
    return changes;
  }

  private edit(
    event: Exclude<ShellEvent, { kind: 'other' | 'shown' | 'delete' | 'remove' | 'restore' }>,
    step: number,
  ): void {
    const file = this.open(event.path, step);
    if (event.kind === 'replace') file.replace(event, step);
    else if (event.kind === 'hunks') file.applyHunks(event.hunks, step);
    else if (event.kind === 'splice') file.splice(event.firstLine, event.count, event.lines, step);
    else if (event.kind === 'write') file.write(event.text, [step], event.isNew);
    else if (event.kind === 'append') file.append(event.text, step);
    else if (event.kind === 'unknown') file.interrupt('unrecorded', step);
    else if (event.kind === 'copy') {
      const lines = this.readWhole(event.from);
      if (lines) file.write(joinLines(lines), [...this.open(event.from).steps, step]);
      else file.interrupt('unrecorded', step);
    } else {
      const known = file.getNumbered();
      const splices = known && planSed(event.script, known, (path) => this.readWhole(joinPath(event.folder, path)));
      for (const { firstLine, count, lines } of splices ?? []) file.splice(firstLine, count, lines, step);
      if (!splices) file.interrupt('unrecorded', step);
    }
    if (event.kind === 'write') this.scripts.set(baseName(event.path), event.text);
  }

  /** `rm -f` may find nothing, and a file that was only read may be a program's product. Neither is said to be deleted. */
  private remove(path: string, step: number): void {
    const known = this.listUnder(path);
    for (const key of known) {
      const file = this.open(key, step);
      if (file.steps[0] === step && this.commands.program.length) file.interrupt('unrecorded', step);
      else file.delete(step);
    }
    if (known.length > 0) return;
    this.open(path, step).interrupt('unrecorded', step);
    this.removedUnseen.add(this.toKey(path));
  }

  private restore(path: string, step: number): void {
    const { steps } = this.open(path, step);
    if (this.hasStaged || steps.length === 1) this.open(path).interrupt('unrecorded', step);
    else {
      const restored = new FileHistory();
      restored.steps.push(...steps);
      this.files.set(this.toKey(path), restored);
    }
  }

  /** Stops following each file that the commands name as written, or that a script which writes mentions. */
  private applyOther({ commands: given, source, folder }: Extract<ShellEvent, { kind: 'other' }>, step: number): void {
    const commands = expandCommands(given);
    this.hasStaged ||= commands.some(stagesFiles);
    // Making a folder or changing a file's date leaves every text as it was.
    const writers = given.filter(({ program }) => program !== 'mkdir' && program !== 'touch');
    const named = followShell(writers).paths;
    const mentioned: string[] = [];
    for (const command of commands) {
      const kind = classifyCommand(command);
      if (!kind) continue;
      this.commands[kind].push(step);
      if (kind === 'git') mentioned.push(...this.files.keys());
      const outputs = command.args.filter((_, at) => /^(?:-o|--output)$/.test(command.args[at - 1] ?? ''));
      for (const path of kind === 'formatter' ? operands(command.args) : outputs)
        mentioned.push(...this.listUnder(joinPath(folder, path)));
      const started = source.split(/[\s<]+/, 50).flatMap((word) => this.scripts.get(baseName(word)) ?? []);
      for (const text of [source, ...started].filter(mayWrite)) {
        named.push(
          ...listScriptWrites(text),
          ...(/^(?:patch|git)$/.test(command.program) ? listPatchedFiles(text) : []),
        );
        const names = new Set(text.split(/[^\w.-]+/));
        const isStarted = (key: string) => text !== source || !this.scripts.has(baseName(key));
        mentioned.push(...[...this.files.keys()].filter((key) => names.has(baseName(key)) && isStarted(key)));
      }
    }
    const written = named.flatMap((one) => {
      const known = this.listUnder(joinPath(folder, one));
      return known.length ? known : this.toKey(joinPath(folder, one));
    });
    for (const key of written) this.open(key, step).interrupt('unrecorded', step);
    for (const key of new Set(mentioned)) this.files.get(key)?.doubt(step);
  }

  private readWhole(path: string): string[] | null {
    return this.files.get(this.toKey(path))?.getNumbered()?.getWhole() ?? null;
  }

  /** With a step, the file is noted as changed by it. */
  private open(path: string, step?: number): FileHistory {
    const file = getOrAdd(this.files, this.toKey(path), () => new FileHistory());
    if (step !== undefined && file.steps.at(-1) !== step) file.steps.push(step);
    return file;
  }

  /** The known files that a path names: itself, those in its folder, or those that its `*` matches. */
  private listUnder(path: string): string[] {
    const key = this.toKey(path);
    if (this.files.has(key)) return [key];
    const [opening = '', ...rest] = key.split('*');
    const matches = (one: string) =>
      rest.length
        ? one.startsWith(opening) && one.endsWith(rest.at(-1) ?? '') && splitPath(one).length === splitPath(key).length
        : one.startsWith(`${key}/`);
    return [...this.files.keys()].filter(matches);
  }

  /** One spelling for each file. A key is its own key. */
  private toKey(path: string): string {
    const whole = isAbsolute(this.cwd ?? '') ? joinPath(this.cwd ?? '', path) : path;
    const climbs = isAbsolute(whole) ? '' : (/^(?:\.\.[\\/])*/.exec(whole)?.[0] ?? '');
    return (/^[\\/]/.test(whole) ? '/' : climbs) + resolveSegments(whole).join('/');
  }

  private shorten(key: string): string {
    const folder = `${this.toKey('.')}/`;
    return folder.length > 1 && key.startsWith(folder) ? key.slice(folder.length) : key;
  }
}
