import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { openSpoor } from '../../lib/operations';
import { imported, workspace } from '../support/workspace';

// The release that wrote format 3 made the database and the export, and the JSON is what it answered.
const FIXTURE = 'tests/fixtures/databases/format-3';
const PRINTED = JSON.parse(readFileSync(`${FIXTURE}.json`, 'utf8'));

test('a database of format 3 opens with all that people and models wrote, and its notes have no name', async () => {
  const { write, spoor } = await workspace();
  const path = write('old/spoor.db', gunzipSync(readFileSync(`${FIXTURE}.db.gz`)));
  expect(spoor(['stats', '--db', path]).stderr).toContain(`The old one is saved as ${path}.format-3.bak`);
  const store = await openSpoor(path);
  onTestFinished(() => store.close());
  const { id, notes } = PRINTED.run;
  const run = await store.getRun({ id });
  expect(run).toMatchObject(PRINTED.run);
  expect(run.notes).toEqual(notes);
  expect((await store.listResults()).results).toMatchObject(PRINTED.results);
  expect(await store.listSavedViews()).toEqual(PRINTED.savedViews);
  expect((await store.getInventory()).savedFilters).toEqual(PRINTED.savedFilters);

  const added = { step: null, text: 'It did read it', tags: [], author: 'reviewer-a' };
  await store.setNote({ id, ...added });
  expect((await store.getRun({ id })).notes).toEqual([notes[0], added, notes[1]]);
});

test("that release's export imports with its notes and verdicts", async () => {
  const { run, results } = await imported({ 'export.jsonl.gz': readFileSync(`${FIXTURE}-export.jsonl.gz`) });
  expect(run.notes).toEqual(PRINTED.run.notes);
  expect(await results()).toMatchObject(PRINTED.results);
});
