import { isDeepStrictEqual } from 'node:util';
import { digest } from '../digest';
import { groupBy } from '../model/collections';
import { LABEL_NAMES, overlayLabels } from '../model/labels';
import { segments, stemOf } from '../model/paths';
import type { FileReport, ImportOptions, ImportReport, ImportStatus } from '../model/source';
import type { Store, StoredSource } from '../store';
import { decode, upTo } from './decode';
import { detectFormat, UnknownFormat } from './detect';
import { findInputs, type Input } from './find';
import { type Identity, identify } from './identify';
import { failureReport, sourceReport } from './report';
import { reread } from './reread';
import { withSpool } from './scratch';
import { writeSource } from './write';
import { isZip, withZipMembers } from './zip';

/** One import, which may span several requests. What its files leave unlabelled shares its batch. */
export interface Occasion {
  at: number;
  batch: string;
  isSample?: boolean;
}

export interface Progress {
  onStart?(name: string, done: number, total: number): void;
  onFile?(report: FileReport): void;
}

export async function newOccasion(store: Store, at = Date.now()): Promise<Occasion> {
  await store.sweep();
  const stem = `import-${new Date(at).toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '')}`;
  let batch = stem;
  for (let count = 2; await store.isBatchTaken(batch); count++) batch = `${stem}-${count}`;
  return { at, batch };
}

/** Imports files, folders and `-` for standard input. One file's failure does not stop the others. */
export async function importPaths(
  store: Store,
  paths: string[],
  options: ImportOptions,
  progress: Progress = {},
): Promise<ImportReport> {
  return withSpool(async (spool) => {
    const inputs = await findInputs(paths, spool);
    return { files: await new Importer(store, options, await newOccasion(store), progress).importAll(inputs) };
  });
}

const MOST_ALIASES = 20;
const NOTHING_OMITTED = { runs: [], rows: [] };

export class Importer {
  constructor(
    private readonly store: Store,
    private readonly options: ImportOptions,
    private readonly occasion: Occasion,
    private readonly progress: Progress = {},
  ) {}

  /** `namesRepeat` is for a caller that sends the files of one import singly, and so alone knows. */
  async importAll(inputs: Input[], namesRepeat = false): Promise<FileReport[]> {
    const byStem = groupBy(inputs, ({ path }) => stemOf(path));
    const reports: FileReport[] = [];
    for (const [done, input] of inputs.entries()) {
      this.progress.onStart?.(input.name, done, inputs.length);
      const nameRepeats = namesRepeat || (byStem.get(stemOf(input.path))?.length ?? 0) > 1;
      try {
        if (await isZip(input)) reports.push(...(await this.importArchive(input)));
        else reports.push(this.told(await this.importOne(input, nameRepeats)));
      } catch (error) {
        reports.push(this.told(failureReport(input, error)));
      }
    }
    return reports;
  }

  private told(report: FileReport): FileReport {
    this.progress.onFile?.(report);
    return report;
  }

  private importArchive(archive: Input): Promise<FileReport[]> {
    return withZipMembers(archive, async (members) => {
      if (members.some(({ name }) => name.endsWith('/xl/workbook.xml')))
        throw new UnknownFormat('an Excel workbook; save the sheet as CSV');
      const reports = await new Importer(this.store, this.options, this.occasion, {
        onStart: this.progress.onStart,
      }).importAll(members);
      if (reports.every(({ status }) => status === 'skipped'))
        throw new UnknownFormat('a zip archive with no file of a known format');
      return reports.map((report) => this.told(report));
    });
  }

  private async importOne(input: Input, nameRepeats: boolean): Promise<FileReport> {
    const { store, occasion } = this;
    const whole = () => decode(input.open());
    const identity = await identify(store, whole);
    const { hash, size, head } = identity;
    const known = await this.storedAs(identity);
    const options = known ? this.laidOver(known.options) : this.options;
    const report = async (uid: string, status: ImportStatus) => {
      await this.noteAlias(uid, input.path);
      return sourceReport(store, input.name, uid, status);
    };

    if (known && known.size >= size) {
      // Importing a file by hand brings back what was deleted from it.
      const again = { ...known, options, omitted: NOTHING_OMITTED };
      if (isDeepStrictEqual(again, known)) return report(known.uid, 'unchanged');
      await reread(store, again);
      return report(known.uid, isDeepStrictEqual(options, known.options) ? 'imported' : 'relabelled');
    }

    const open = () => upTo(whole(), size);
    const format = await detectFormat({ path: input.path, options, open });
    const origin = known ?? {
      uid: this.freeUid(identity),
      name: input.name,
      path: input.path,
      aliases: [],
      fallbacks: { suite: input.origin, batch: occasion.batch, nameRepeats },
      sample: occasion.isSample ?? false,
      importedAt: occasion.at,
    };
    const contentId = identity.related.find((source) => source.size === size)?.contentId ?? null;
    await writeSource(
      store,
      { ...origin, hash, size, head, options, format: format.id, omitted: NOTHING_OMITTED, contentId },
      format,
      open,
    );
    return report(origin.uid, known ? 'grown' : 'imported');
  }

  private async noteAlias(uid: string, path: string): Promise<void> {
    const source = await this.store.getSource(uid);
    // Only the end of a path is compared, so a folder that has moved needs no note.
    const ending = (one: string) => segments(one).slice(-2).join('/');
    const isNew =
      source &&
      source.aliases.length < MOST_ALIASES &&
      ![source.path, ...source.aliases].map(ending).includes(ending(path));
    if (isNew) await this.store.addAlias(source.id, path);
  }

  /** The stored source that these bytes are. Other labels make a results file a new source; a run is the same run under any. */
  private async storedAs({ related }: Identity): Promise<StoredSource | undefined> {
    const flags = this.options.labels;
    const agrees = ({ options }: StoredSource) =>
      LABEL_NAMES.every((name) => !flags[name] || flags[name] === options.labels[name]);
    const exact =
      related.find(({ options }) => LABEL_NAMES.every((name) => flags[name] === options.labels[name])) ??
      related.find(agrees);
    if (exact) return exact;
    for (const source of related) if (await this.store.carriesLabels(source.id, flags)) return source;
    return undefined;
  }

  private laidOver(stored: ImportOptions): ImportOptions {
    const { labels, map, ...rest } = this.options;
    return {
      ...stored,
      ...rest,
      labels: overlayLabels(stored.labels, labels),
      ...(map && { map: { ...stored.map, ...map } }),
    };
  }

  /** From content and labels, so that two processes that import one file at once make one source of it. */
  private freeUid({ hash, related }: Identity): string {
    const { labels } = this.options;
    for (let salt = 0; ; salt++) {
      const uid = digest([hash, ...LABEL_NAMES.map((name) => labels[name] ?? null), salt], 12);
      if (!related.some((source) => source.uid === uid)) return uid;
    }
  }
}
