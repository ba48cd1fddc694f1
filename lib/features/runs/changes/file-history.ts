// Merges the edits of one file. Where they can't be merged truthfully, it closes the diff so far and starts another.
import { type Excerpt, joinLines, type Replacement, splitLines } from '../../../model/file-event';
import type { Hunk } from '../../../model/step';
import { buildHunks, toLines } from './hunks';
import { findAll, KnownText } from './known-text';
import { type ChangedFile, type ChangedHunk, type Gap, isHunk, sortSteps } from './types';

/** An edit whose place in the file is not known. While there is one, neither are the current line numbers. */
type Unplaced = Replacement & { steps: number[] };

export class FileHistory {
  /** The steps that changed it, or may have. */
  readonly steps: number[] = [];
  text = new KnownText();
  private closed: ChangedFile['parts'] = [];
  private unplaced: Unplaced[] = [];
  /** Whether it was there before the run; null until a step shows. */
  private existed: boolean | null = null;
  private isTouched = false;
  private isDeleted = false;
  /** It was written whole over text that is not known, so there is nothing to compare it with. */
  private isOverwritten = false;
  private lacksLastLineEnd = false;
  /** The last step whose tool reported its own diff. */
  private reportedAt = 0;

  /** The current lines by their numbers; null while the numbers are not known. */
  getNumbered(): KnownText | null {
    return this.unplaced.length || this.isDeleted ? null : this.text;
  }

  show(excerpt: Excerpt, step: number): void {
    if (this.isDeleted) this.interrupt('mismatch', step);
    this.noteExisting();
    if (this.unplaced.length) this.place(excerpt, step);
    else if (!this.text.learn(excerpt)) {
      // Some versions of OpenHands number the listing that follows an edit one too high.
      const isOwn = this.steps.at(-1) === step && excerpt.firstLine > 1;
      if (isOwn && this.text.learn({ ...excerpt, firstLine: excerpt.firstLine - 1 })) return;
      this.interrupt('mismatch', step);
      this.text.learn(excerpt);
    }
  }

  replace(given: Replacement, step: number): void {
    const [before = '', after = ''] = [given.before, given.after].map((text) => text.replaceAll('\r\n', '\n'));
    const edit = { ...given, before, after, steps: [step] };
    if (this.isDeleted) this.interrupt('mismatch', step);
    this.noteExisting();
    if (this.mergeUnplaced(edit)) return;
    const outcome = edit.isEverywhere && this.unplaced.length ? 'ambiguous' : this.text.replace(edit, edit.steps);
    if (outcome === 'done') return;
    if (outcome === 'absent' && before && this.getNumbered()?.getWhole()) this.interrupt('mismatch', step);
    else if (outcome === 'ambiguous' || this.isOverwritten || this.existed === false) this.interrupt('unplaced', step);
    this.unplaced.push(edit);
  }

  applyHunks(hunks: Hunk[], step: number): void {
    const pick = ({ lines }: Hunk, sign: string) =>
      lines.filter((line) => line[0] === ' ' || line[0] === sign).map((line) => line.slice(1).replace(/\r$/, ''));
    const learn = () =>
      hunks.every((hunk) => this.text.learn({ firstLine: hunk.oldStart, lines: pick(hunk, '-') }, true));
    this.requireNumbers(step);
    if (!learn()) {
      this.interrupt('mismatch', step);
      learn();
    }
    const isDone = hunks
      .toReversed()
      .every((hunk) => this.text.edit(hunk.oldStart || 1, pick(hunk, '-').length, pick(hunk, '+'), [step], true));
    if (isDone) this.reportedAt = step;
    else this.interrupt('unrecorded', step);
  }

  splice(firstLine: number, count: number, lines: string[], step: number): void {
    this.requireNumbers(step);
    if (!this.text.edit(firstLine, count, lines, [step])) this.interrupt('unrecorded', step);
  }

  /** `steps` ends with the step that writes; any before it made the text elsewhere. */
  write(text: string, steps: number[], isNew = false): void {
    const lines = splitLines(text);
    if (isNew && !this.isTouched) {
      this.existed = false;
      this.text.hasEnd = true;
    }
    // After a tool's own diff of the write, the text only fills in the lines that the diff left out.
    const isFilled = this.reportedAt === steps.at(-1) && this.text.learn({ firstLine: 1, lines, reachesEnd: true });
    if (!isFilled) this.rewrite(lines, steps);
    this.isDeleted = false;
    this.lacksLastLineEnd = /[^\n]$/.test(text);
  }

  append(text: string, step: number): void {
    const known = this.getNumbered();
    if (this.isDeleted) this.write(text, [step]);
    else if (this.lacksLastLineEnd) this.interrupt('unrecorded', step);
    else if (known?.hasEnd) known.edit(known.current.length + 1, 0, splitLines(text), [step]);
    else this.unplaced.push({ before: '', after: text, steps: [step] });
    this.isTouched = true;
    this.lacksLastLineEnd = /[^\n]$/.test(text);
  }

  delete(step: number): void {
    this.noteExisting();
    this.rewrite([], [step]);
    this.isDeleted = true;
  }

  /** Forgets the text, and keeps the diff so far. */
  interrupt(kind: Gap['kind'], step: number): void {
    const isBlank =
      !this.text.hasEnd && this.text.original.length + this.text.current.length + this.unplaced.length === 0;
    if (!isBlank) this.closed = this.closed.concat(this.listOpenHunks());
    const last = this.closed.at(-1);
    // With no edit before it, only an unrecorded change is worth telling.
    if (last?.kind === kind) {
      if (last.steps.at(-1) !== step) last.steps.push(step);
    } else if (kind === 'unrecorded' || (last && isHunk(last))) this.closed.push({ kind, steps: [step] });
    this.text = new KnownText();
    this.unplaced = [];
    this.isTouched = true;
    this.isOverwritten = this.isDeleted = this.lacksLastLineEnd = false;
  }

  /** A step may have changed it without naming it. One that the run had only read is forgotten, and not listed. */
  doubt(step: number): void {
    if (this.steps.length === 0) this.text = new KnownText();
    else if (!this.isDeleted) this.interrupt('unrecorded', step);
  }

  /** Null if the edits leave nothing changed. */
  summarise(): Pick<ChangedFile, 'status' | 'parts'> | null {
    if (this.isDeleted) return this.existed ? { status: 'deleted', parts: this.listOpenHunks() } : null;
    const parts = [...this.closed, ...this.listOpenHunks()];
    if (this.existed === false) return { status: 'created', parts };
    if (parts.length === 0) return null;
    return { status: parts.some(({ kind }) => kind === 'text') ? 'written' : 'edited', parts };
  }

  private noteExisting(): void {
    if (!this.isTouched) this.existed = true;
    this.isTouched = true;
  }

  private requireNumbers(step: number): void {
    if (this.isDeleted || this.unplaced.length) this.interrupt(this.isDeleted ? 'mismatch' : 'unplaced', step);
    this.noteExisting();
  }

  /** A whole new text makes all earlier diffs void, unless they started from a whole known text. */
  private rewrite(lines: string[], steps: number[]): void {
    const { text } = this;
    const isComparable = !this.closed.length && !this.unplaced.length && text.hasEnd;
    if (!isComparable || text.original.some((line) => line.text === null)) {
      this.text = new KnownText();
      this.text.hasEnd = true;
      this.closed = [];
      this.unplaced = [];
      this.isOverwritten = this.existed !== false;
    }
    this.isTouched = true;
    this.text.edit(1, this.text.current.length, lines, steps);
  }

  /** An editor replaces only text that the file holds once, so text within an earlier edit's result is that text. */
  private mergeUnplaced(edit: Unplaced): boolean {
    const holders = this.unplaced.filter(({ after }) => after.includes(edit.before) && findAll(after, edit).length > 0);
    const [held] = holders;
    if (!held || holders.length > 1 || Boolean(held.isEverywhere) !== Boolean(edit.isEverywhere)) return false;
    const [at = 0, ...others] = findAll(held.after, edit);
    if (others.length || edit.isEverywhere) return false;
    held.after = held.after.slice(0, at) + edit.after + held.after.slice(at + edit.before.length);
    held.steps = [...held.steps, ...edit.steps];
    this.unplaced = this.unplaced.filter(({ before, after }) => before !== after);
    return true;
  }

  /** Finds the unplaced edits in the whole file, or in the listing that their own step printed. */
  private place(excerpt: Excerpt, step: number): void {
    const isWhole = excerpt.firstLine === 1 && excerpt.reachesEnd;
    if (!isWhole && !this.unplaced.every(({ steps }) => steps.includes(step))) return;
    let earlier = joinLines(excerpt.lines);
    const undone: { firstLine: number; lines: string[]; count: number; steps: number[] }[] = [];
    for (const { before, after, isEverywhere, steps } of this.unplaced.toReversed()) {
      const at = earlier.indexOf(after);
      if (isEverywhere || at < 0 || at !== earlier.lastIndexOf(after)) return;
      const lines = splitLines(earlier);
      earlier = earlier.slice(0, at) + before + earlier.slice(at + after.length);
      undone.unshift({ firstLine: excerpt.firstLine, lines, count: splitLines(earlier).length, steps });
    }
    if (!this.text.learn({ ...excerpt, lines: splitLines(earlier) })) return;
    for (const { firstLine, count, lines, steps } of undone) this.text.edit(firstLine, count, lines, steps);
    this.unplaced = [];
  }

  private listOpenHunks(): ChangedHunk[] {
    const { original, current } = this.text;
    if (this.isOverwritten) {
      if (this.isDeleted) return [];
      const lines = current.map(({ text }) => ({ sign: ' ' as const, text }));
      const steps = sortSteps(current.length ? current.flatMap((line) => line.steps) : this.steps.slice(-1));
      return [{ kind: 'text', oldStart: null, newStart: 1, lines, steps }];
    }
    const placed = buildHunks(original, current);
    return [
      ...(this.unplaced.length ? placed.map((hunk) => ({ ...hunk, newStart: null })) : placed),
      ...this.unplaced.flatMap(({ before, after, isEverywhere, steps }) =>
        buildHunks(toLines(splitLines(before), steps), toLines(splitLines(after), steps)).map(
          (hunk): ChangedHunk => ({
            ...hunk,
            kind: isEverywhere ? 'everywhere' : 'diff',
            oldStart: null,
            newStart: null,
          }),
        ),
      ),
    ];
  }
}
