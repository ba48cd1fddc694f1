import type { Config } from '../lib/config/config';
import type { Edits } from '../lib/store';

/** Brings the store in line with a configuration: what it changes is worked out again. */
export async function applyConfig(store: Edits, config: Config): Promise<void> {
  await store.setPrices(config.prices);
  await store.setContracts(config.contracts);
}
