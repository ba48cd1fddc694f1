// A job's files may be in the store already as sources of their own: posted singly, read by an earlier release, or
// joined while the job had fewer results. They give way to the joined source, so that nothing counts twice.

import { isSideRecord } from '../../formats/evals/side-records';
import { asList } from '../../formats/text/fields';
import { readJsonRecords } from '../../formats/text/json-records';
import { LABEL_NAMES, type Labels } from '../../model/labels';
import { parseTrialPath } from '../../model/trial-folders';
import type { Store } from '../../store';
import { groupBy } from '../../util/collections';
import { digest } from '../../util/digest';
import { baseName } from '../../util/paths';
import { decode } from '../decode';
import type { Input } from '../find';
import { computeFingerprint } from '../fingerprint';
import { agreesWithFlags, endAlike, readStoredBytes } from '../identify';

type Stored = Awaited<ReturnType<Store['listResultSources']>>[number];

/** A digest of each result, whether it is a record or an item of a record's `results`. */
async function digestResults(chunks: AsyncIterable<Buffer>): Promise<string[]> {
  const digests: string[] = [];
  for await (const records of readJsonRecords(chunks, { warn() {} })) {
    for (const { value } of records) {
      if (isSideRecord(value) || 'run_id' in value) continue;
      for (const result of 'results' in value ? asList(value.results) : [value])
        digests.push(digest([JSON.stringify(result)]));
    }
  }
  return digests;
}

export class ReplacedSources {
  private constructor(
    private readonly store: Store,
    private readonly byName: Map<string, Stored[]>,
  ) {}

  /** Call it before the import stores anything. Results that were imported under other labels are other results. */
  static async list(store: Store, flags: Labels): Promise<ReplacedSources> {
    const sources = (await store.listResultSources()).filter((source) => agreesWithFlags(source, flags));
    const byName = groupBy(sources, ({ path }) => baseName(path));
    return new ReplacedSources(store, byName);
  }

  /** Returns a warning for each source that had to stay. */
  async absorb(input: Input, uid: string): Promise<string[]> {
    const own = await this.store.getSource(uid);
    const isRival = (other: Stored) =>
      other.uid !== uid &&
      LABEL_NAMES.every((name) => name === 'model' || other.options.labels[name] === own?.options.labels[name]) &&
      (other.options.labels.model === own?.options.labels.model || parseTrialPath(other.path) !== null);
    const uids = [...(await this.findSingles(input, isRival)), ...(await this.findEarlier(input, isRival))];
    const stayed = uids.length ? await this.store.absorbSources(uids, uid) : [];
    return stayed.map(
      (name) =>
        `${name} is part of this job, but still counts by itself because it has a verdict or a review of yours. Delete it on the Sources page`,
    );
  }

  private async findSingles({ joined }: Input, isRival: (other: Stored) => boolean): Promise<string[]> {
    const uids: string[] = [];
    for (const file of joined?.replaces ?? []) {
      // Two models can leave the same bytes for one case, so there the folders must match too.
      const depth = parseTrialPath(file.path)?.tool === 'Terminal-Bench' ? 4 : parseTrialPath(file.path) ? 3 : 1;
      const namesakes = (this.byName.get(baseName(file.path)) ?? []).filter(
        (other) => endAlike(other.path, file.path, depth) && isRival(other),
      );
      const print = namesakes.length ? await computeFingerprint(decode(file.open())).catch(() => null) : null;
      for (const other of namesakes) if (other.hash === print?.hash) uids.push(other.uid);
    }
    return uids;
  }

  /** Readings of the same place, all of whose results it still has. */
  private async findEarlier({ path, joined }: Input, isRival: (other: Stored) => boolean): Promise<string[]> {
    const uids: string[] = [];
    for (const other of this.byName.get(baseName(path)) ?? []) {
      const source = other.path === path && isRival(other) ? await this.store.getSource(other.uid) : null;
      if (!joined || source?.copy !== 'whole') continue;
      const now = new Set(await digestResults(joined.openOwn()));
      if ((await digestResults(readStoredBytes(this.store, source))).every((one) => now.has(one))) uids.push(other.uid);
    }
    return uids;
  }
}
