import { erase } from '../ingest/delete';
import { fileInput } from '../ingest/find';
import { Importer, newOccasion, type Occasion } from '../ingest/importer';
import { reindex, relabel } from '../ingest/reread';
import { Watcher } from '../ingest/watcher';
import { segments, stemOf } from '../model/paths';
import { loadSample } from '../sample/load';
import type { Store } from '../store';
import type { Commands } from './backend';

const REMEMBERED_GROUPS = 100;

export function commandsOn(store: Store): Commands {
  const groups = new Map<string, Occasion>();
  const watcher = new Watcher(store);

  async function occasionOf(group: string | undefined): Promise<Occasion> {
    const occasion = groups.get(group ?? '') ?? (await newOccasion(store));
    if (group) groups.set(group, occasion);
    for (const oldest of [...groups.keys()].slice(0, -REMEMBERED_GROUPS)) groups.delete(oldest);
    return occasion;
  }

  return {
    ...store,
    async importUpload({ file, name, options, group, nameRepeats, isFound }) {
      const [first = name, second] = segments(name);
      const input = fileInput(file, {
        name,
        path: name,
        origin: second === undefined ? stemOf(first) : first,
        isFound,
      });
      return { files: await new Importer(store, options, await occasionOf(group)).importAll([input], nameRepeats) };
    },
    remove: (what, how) => erase(store, what, how),
    relabel: (id, options) => relabel(store, id, options),
    reindex: () => reindex(store),
    loadSample: () => loadSample(store),
    async watch(paths, options) {
      await watcher.add(paths, options);
      watcher.start();
    },
    watched: async () => watcher.status(),
  };
}
