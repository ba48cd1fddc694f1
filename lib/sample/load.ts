import { Readable } from 'node:stream';
import { Importer, newOccasion } from '../ingest/importer';
import type { ImportReport } from '../model/source';
import { SAMPLE_POLICY } from '../permissions/sample-policy';
import type { Store } from '../store';
import { generateSample } from './generate';

/** Imports the made-up files as any others, but marked, so that they can be told apart and removed together. */
export async function loadSample(store: Store, now = Date.now()): Promise<ImportReport> {
  if ((await store.inventory()).hasSample) return { files: [] };
  const inputs = generateSample(now).map(({ name, text }) => ({
    name: `sample/${name}`,
    path: `sample/${name}`,
    origin: 'sample',
    isFound: false,
    open: () => Readable.from([Buffer.from(text)]),
  }));
  await store.savePolicy(SAMPLE_POLICY);
  const occasion = { ...(await newOccasion(store)), isSample: true };
  return { files: await new Importer(store, { labels: { tags: ['sample'] } }, occasion).importAll(inputs) };
}
