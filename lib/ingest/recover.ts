import type { Store } from '../store';
import { getErrorCode } from '../util/errors';
import { finishIndex } from './write';

/**
 * Rebuilds outdated tables, and finishes what a process that died left open: runs that are no longer running, text
 * that is not indexed, and deleted text that is not wiped. It writes nothing if there is none. A database that is full or read-only can still be read, so
 * that is no error here.
 */
export async function recover(store: Store, onRebuild: (runsLeft: number) => void = () => {}): Promise<void> {
  try {
    for (let left = await store.rebuildOutdated(); left !== null; left = await store.rebuildOutdated()) onRebuild(left);
    await store.endRunning();
    if (await store.isIndexOrphaned()) await finishIndex(store);
    if (await store.isPurgeOrphaned()) {
      await store.sweep();
      // Imported here, since it loads every format and this runs before every command.
      await (await import('./delete/wipe')).wipeSources(store);
      await store.purge();
    }
  } catch (error) {
    if (!/^SQLITE_(?:FULL|READONLY|IOERR|BUSY)/.test(getErrorCode(error) ?? '')) throw error;
  }
}
