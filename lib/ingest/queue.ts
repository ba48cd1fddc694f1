// The queue of an import's files. Several are read at once, but they are stored and reported in order,
// and small ones share a commit.
import { setImmediate } from 'node:timers/promises';
import type { FileReport } from '../model/source';
import type { Commit, SourceDraft, Store } from '../store';
import { sumOf } from '../util/collections';
import type { Input } from './find';
import { type Fingerprint, mayBeRelated } from './fingerprint';
import type { Meter } from './meter';
import { toCommitOptions } from './plan';
import type { Reading } from './read';
import { buildErrorReport } from './report';
import { commitAlone, prepareCommit } from './write';

export interface QueuedFile {
  input: Input;
  /** Its share of the whole import. */
  portion: number;
  work?: { draft: SourceDraft; reading: Reading };
  /** Called once it is stored. */
  report(): Promise<FileReport>;
}

interface Prepared extends QueuedFile {
  commit?: Commit;
  failure?: FileReport;
}

/** Enough to keep the readers busy while one transaction is written. */
const MAX_READ_AHEAD = { bytes: 24 * 1024 * 1024, files: 400 };
const MAX_PER_COMMIT = { bytes: 4 * 1024 * 1024, files: 200 };
const MIN_FILES_PER_COMMIT = 16;
/** Other writers wait for a commit, so the number of files in one follows the pace of the last. */
const COMMIT_MS = 250;
const MAX_GRADES_PER_COMMIT = 1000;

const reachesLimit = (arrivals: QueuedFile[], limit: typeof MAX_READ_AHEAD): boolean =>
  arrivals.length >= limit.files || sumOf(arrivals, ({ work }) => work?.draft.size ?? 0) >= limit.bytes;

export class ImportQueue {
  private readonly waiting: QueuedFile[] = [];
  private readonly group: Prepared[] = [];
  private filesPerCommit = MIN_FILES_PER_COMMIT;

  constructor(
    private readonly store: Store,
    private readonly meter: Meter,
    readonly onFile: (report: FileReport) => void,
  ) {}

  async add(arrival: QueuedFile): Promise<void> {
    this.waiting.push(arrival);
    // The newest file stays queued, so that a reader thread always has work.
    while (this.waiting.length > 1 && reachesLimit(this.waiting, MAX_READ_AHEAD)) await this.takeNext();
  }

  /** True if a queued file may be a shorter or longer version of this one. */
  hasRelatedFile(print: Fingerprint): boolean {
    const isRelative = ({ work }: QueuedFile) => work !== undefined && mayBeRelated(work.draft, print);
    return this.waiting.some(isRelative) || this.group.some(isRelative);
  }

  async drain(): Promise<void> {
    while (this.waiting.length) await this.takeNext();
    await this.commitGroup();
  }

  private async takeNext(): Promise<void> {
    const next: Prepared | undefined = this.waiting.shift();
    if (!next) return;
    const { input, work, portion } = next;
    try {
      if (work) {
        const reading: Reading = (emit) =>
          work.reading(async (batch) => {
            await emit(batch);
            this.meter.markRead(input.name, portion, (batch.readTo ?? 0) / work.draft.size);
          });
        this.meter.markRead(input.name, portion, 0);
        const showing = toCommitOptions(input);
        next.commit = await prepareCommit(this.store, work.draft, reading, showing, () => this.commitGroup());
        if (typeof next.commit.source === 'number') this.meter.markRead(input.name, portion, 1);
      }
    } catch (error) {
      next.failure = buildErrorReport(input, error);
    }
    this.group.push(next);
    const isFull =
      typeof next.commit?.source === 'number' ||
      reachesLimit(this.group, { ...MAX_PER_COMMIT, files: this.filesPerCommit }) ||
      sumOf(this.group, ({ commit }) => commit?.batch.grades.length ?? 0) >= MAX_GRADES_PER_COMMIT;
    if (isFull) await this.commitGroup();
  }

  private async commitGroup(): Promise<void> {
    const group = this.group.splice(0);
    const commits = group.flatMap(({ commit }) => commit ?? []);
    const began = performance.now();
    // If the shared commit fails, each file is retried alone to find the one at fault.
    const areStored =
      commits.length > 1 &&
      (await this.store.commitSources(commits).then(
        () => true,
        () => false,
      ));
    if (areStored) {
      const fitting = (group.length * COMMIT_MS) / (performance.now() - began);
      const most = Math.min(this.filesPerCommit * 2, MAX_PER_COMMIT.files);
      this.filesPerCommit = Math.max(Math.min(fitting, most), MIN_FILES_PER_COMMIT);
    }
    for (const { input, portion, commit, failure, report } of group) {
      const finish = async () => {
        if (commit && !areStored) await commitAlone(this.store, commit);
        return failure ?? report();
      };
      this.onFile(await finish().catch((error: unknown) => buildErrorReport(input, error)));
      this.meter.markStored(input.name, portion);
    }
    // The index keeps up, or a small import beside this one would have to finish it.
    if (commits.length) while (await this.store.indexText({ onlyIfFull: true }).catch(() => false));
    await setImmediate();
  }
}
