// Data that the user entered. Their keys derive from content, so they outlast a reindex.

import { integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Chart, MeasureName } from '../../model/explore';
import type { OwnVerdict } from '../../model/notes';
import type { ScanLabel } from '../../model/scans';
import { json } from './columns';

export const notes = sqliteTable(
  'notes',
  {
    runUid: text('run_uid').notNull(),
    /** Empty for the run as a whole. */
    step: text('step').notNull(),
    text: text('text').notNull(),
    tags: json<string[]>('tags').notNull(),
    /** Part of the key, so that two people's notes on one step are both kept. Empty if no name was given. */
    author: text('author').notNull().default(''),
  },
  (t) => [primaryKey({ columns: [t.runUid, t.step, t.author] })],
);

/** Tied to each row that graded the result, because a result's own id changes when its source is relabelled. */
export const ownVerdicts = sqliteTable(
  'own_verdicts',
  {
    sourceUid: text('source_uid').notNull(),
    row: integer('row').notNull(),
    verdict: text('verdict').$type<OwnVerdict['verdict']>().notNull(),
    reason: text('reason').notNull(),
    author: text('author'),
  },
  (t) => [primaryKey({ columns: [t.sourceUid, t.row] })],
);

export const savedFilters = sqliteTable('saved_filters', {
  name: text('name').primaryKey(),
  filter: text('filter').notNull(),
});

/** What a model wrote about a run. Kept apart from `notes`, so that no query can take it for a person's. */
export const modelNotes = sqliteTable(
  'model_notes',
  {
    runUid: text('run_uid').notNull(),
    /** Empty for the run as a whole. */
    step: text('step').notNull(),
    author: text('author').notNull(),
    text: text('text').notNull(),
    labels: json<string[]>('labels').notNull(),
  },
  (t) => [primaryKey({ columns: [t.runUid, t.step, t.author] })],
);

export const savedViews = sqliteTable('saved_views', {
  name: text('name').primaryKey(),
  filter: text('filter').notNull(),
  by: json<string[]>('dimensions').notNull(),
  measure: text('measure').$type<MeasureName>().notNull(),
  chart: text('chart').$type<Chart>().notNull(),
});

/** A model's answer to a question about a run. It was paid for, so it is kept like a note. */
export const scanLabels = sqliteTable(
  'scan_labels',
  {
    runUid: text('run_uid').notNull(),
    scan: text('scan').notNull(),
    question: text('question').notNull(),
    label: text('label').notNull(),
    reason: text('reason').notNull(),
    steps: json<ScanLabel['steps']>('steps').notNull(),
    model: text('model').notNull(),
    requestDigest: text('request_digest').notNull(),
  },
  (t) => [primaryKey({ columns: [t.runUid, t.scan] })],
);

/** The ids that runs had while their file was taken for another format. Links may still name them. */
export const formerRuns = sqliteTable('former_runs', {
  uid: text('uid').primaryKey(),
  runUid: text('run_uid').notNull(),
});
