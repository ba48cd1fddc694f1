// Handlers load the importer only when called, since it brings every format with it.
import { z } from 'zod';
import { importFlags, toImportOptions } from '../../ingest/options';
import { openStore } from '../../store';
import { listSources as selectSources } from '../../store/read/sources';
import { revision as readRevision } from '../../store/revision';
import { loadUploadShare } from '../../store/upload-groups';
import { UserError } from '../../util/errors';
import { byId, nothing, paging, scope } from '../inputs';
import { operation, WRITE } from '../operation';
import { isLargeUpload, upload } from './inputs';

const writingLong = { ...WRITE, isLong: () => true };

export const listSources = operation({
  summary: 'the imported files: those with warnings first, then the newest',
  input: paging.extend({ search: z.string().optional() }),
  lane: 'quick',
  cache: 'until-change',
  run: selectSources,
});

export const revision = operation({
  summary: 'a number that rises whenever a run or a result changes',
  route: 'GET /api/ui/revision',
  input: nothing,
  lane: 'quick',
  cache: 'none',
  run: readRevision,
});

export const importUpload = operation({
  ...WRITE,
  summary: 'import the file that is sent as the body',
  input: upload,
  isLong: isLargeUpload,
  run: async (db, input) => (await import('./imports')).importUpload(db, input),
});

export const uploadProgress = operation({
  summary: "how far a group's current upload has been imported, from 0 to 1",
  route: 'GET /api/ui/upload-progress',
  input: z.object({ group: z.string() }),
  lane: 'quick',
  cache: 'none',
  run: (db, { group }) => ({ share: loadUploadShare(db, group) }),
});

export const relabel = operation({
  ...writingLong,
  summary: "replace a source's labels and columns, and read it again",
  route: 'PUT /api/ui/sources/{id}',
  input: importFlags.extend(byId.shape),
  run: async (db, input) =>
    (await import('../../ingest/reread')).relabel(openStore(db), input.id, toImportOptions(input)),
});

export const reindex = operation({
  ...writingLong,
  summary: 'rebuild everything from the kept sources',
  route: 'POST /api/v1/reindex',
  input: nothing,
  run: async (db) => (await import('../../ingest/reread')).reindex(openStore(db)),
});

export const deleteRuns = operation({
  ...writingLong,
  summary: 'delete the runs and results that match a filter, or a source',
  route: 'POST /api/v1/delete',
  input: scope.extend({
    source: z
      .string()
      .optional()
      .meta({ value: 'id', description: "a source's id, from the Sources page or `import --json`" }),
    yes: z.boolean().default(false).meta({ description: 'do not ask; without it the route only counts' }),
  }),
  async run(db, { source, yes, ...matching }) {
    if (source ? matching.filter : matching.filter === undefined)
      throw new UserError('Say what to delete with either filter or source.');
    const { erase } = await import('../../ingest/delete');
    return { ...(await erase(openStore(db), source ? { source } : matching, { dryRun: !yes })), deleted: yes };
  },
});

export const loadSample = operation({
  ...writingLong,
  queue: 'sample',
  summary: 'import made-up sample data',
  route: 'POST /api/ui/sample',
  input: nothing,
  run: async (db) => (await import('../../sample/load')).loadSample(openStore(db)),
});

export const deleteSample = operation({
  ...writingLong,
  queue: 'sample',
  summary: 'delete the sample data',
  route: 'DELETE /api/ui/sample',
  input: nothing,
  run: async (db) => (await import('../../ingest/delete')).erase(openStore(db), { sample: true }),
});

export const watch = operation({
  ...WRITE,
  summary: 'follow files and folders; with none, only clean up after processes that die',
  input: importFlags.extend({ paths: z.array(z.string()) }),
  async run(db, input) {
    const watcher = (await import('./imports')).getWatcher(db);
    await watcher.add(input.paths, toImportOptions(input));
    watcher.start();
  },
});

/** It changes nothing, but the watcher lives in the writer's thread. */
export const watched = operation({
  ...WRITE,
  summary: 'what is being followed, and how many files wait',
  route: 'GET /api/ui/watched',
  input: nothing,
  run: async (db) => (await import('./imports')).getWatcher(db).status(),
});
