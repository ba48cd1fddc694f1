// Reading stored sources again from their kept bytes.
import { UserError } from '../model/errors';
import type { FileReport, ImportOptions, ImportReport } from '../model/source';
import type { Store, StoredSource } from '../store';
import { detectFormat } from './detect';
import { keptBytes } from './identify';
import { failureReport, sourceReport } from './report';
import { writeSource } from './write';

export async function reread(store: Store, source: StoredSource): Promise<void> {
  const open = () => keptBytes(store, source);
  const format = await detectFormat({ path: source.path, options: source.options, open });
  await writeSource(store, { ...source, format: format.id }, format, open);
}

/** Corrects a source's labels or columns. The options replace those that it was imported with. */
export async function relabel(store: Store, id: string, options: ImportOptions): Promise<FileReport> {
  const source = await store.getSource(id);
  if (!source) throw new UserError(`There is no source with the id "${id}".`);
  return rereadAndReport(store, { ...source, options }, 'relabelled');
}

/** Rebuilds all that derives from the sources, one source at a time, so that the store stays usable throughout. */
export async function reindex(
  store: Store,
  onProgress: (done: number, total: number) => void = () => {},
): Promise<ImportReport> {
  await store.sweep();
  const ids = await store.sourceIds();
  const files: FileReport[] = [];
  for (const id of ids) {
    onProgress(files.length, ids.length);
    const source = await store.getSource(id);
    if (source) files.push(await rereadAndReport(store, source, 'imported'));
  }
  return { files };
}

async function rereadAndReport(store: Store, source: StoredSource, status: FileReport['status']): Promise<FileReport> {
  try {
    await reread(store, source);
    return await sourceReport(store, source.name, source.uid, status);
  } catch (error) {
    return failureReport({ name: source.name, isFound: false }, error);
  }
}
