import type { Config } from '../lib/config/config';
import type { Edits } from '../lib/store';

/** Brings the store in line with a configuration: what it changes is worked out again. */
export async function applyConfig(store: Edits, config: Config): Promise<void> {
  await store.setPrices(config.prices);
  const graders = Object.entries(config.suites).flatMap(([suite, { grader }]) => (grader ? [[suite, grader]] : []));
  await store.setSuiteGraders(Object.fromEntries(graders));
  await store.setContracts(config.contracts);
}
