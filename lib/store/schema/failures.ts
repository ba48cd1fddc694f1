// The cause of each failure, and the signature counts that are used to choose it.
import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { CandidateCause, SignatureRating, TamperingKind } from '../../derive/rows/failures';
import type { CauseKind, GroupState } from '../../model/cause';
import type { AppliedReview, Placement, Review } from '../../model/review';
import type { Status } from '../../model/run';
import { count, flag, json, ofRun } from './columns';

/** A failed run, or a failed result that has no run. */
export const failures = sqliteTable(
  'failures',
  {
    id: integer('id').primaryKey(),
    runId: integer('run_id'),
    resultId: integer('result_id'),
    /** The id of its group. */
    cause: text('cause').notNull(),
    kind: text('kind').$type<CauseKind>().notNull(),
    /** The cause in three forms: true of the whole group, normalised, and as this failure put it. */
    title: text('title').notNull(),
    pattern: text('pattern').notNull(),
    wording: text('wording').notNull(),
    sentence: text('sentence').notNull(),
    step: text('step'),
    subject: text('subject'),
    /** Its subject is too rare for a group of its own. */
    isGeneral: flag('is_general'),
    /** The names of the checks behind the cause, and of all that the attempt missed. */
    checks: json<string[]>('checks').notNull().default([]),
    missedChecks: json<string[]>('missed_checks').notNull().default([]),
    /** For a result with no run: the row of `sign_counts` that it adds to, having no `run_signs`. */
    tally: json<{ suite: string; sign: string }>('tally'),
    /** The candidate causes, kept if other runs affect the choice, so it can be redone without loading the run. */
    suspects: json<CandidateCause[]>('suspects'),
    /** See `apply-reviews.ts`. If a person moved the failure, `rule` holds what the columns above held before. */
    review: json<AppliedReview>('review'),
    rule: json<Placement>('rule'),
  },
  (t) => [
    uniqueIndex('failures_run').on(t.runId),
    uniqueIndex('failures_result').on(t.resultId),
    index('failures_cause').on(t.cause),
    index('failures_tally').on(t.tally).where(sql`tally is not null`),
    index('failures_reviewed').on(t.id).where(sql`review is not null`),
  ],
);

/** Each run's signatures. Every failed or passing run also has the empty signature, which counts the runs. */
export const runSigns = sqliteTable(
  'run_signs',
  {
    runId: ofRun(),
    sign: text('sign').notNull(),
    suite: text('suite').notNull(),
    status: text('status').$type<Status>().notNull(),
    isUnresolved: flag('is_unresolved'),
    calls: count('calls'),
    /** Set for the tool errors and denials of runs that have no verdict. */
    kind: text('kind').$type<CauseKind>(),
    title: text('title'),
    wording: text('wording'),
    step: text('step'),
  },
  (t) => [primaryKey({ columns: [t.runId, t.sign] }), index('run_signs_sign').on(t.sign, t.status, t.suite)],
);

/** The sums of `run_signs`, kept by triggers. A changed row is stale until its `standing` is recomputed. */
export const signCounts = sqliteTable(
  'sign_counts',
  {
    suite: text('suite').notNull(),
    sign: text('sign').notNull(),
    failed: count('failed'),
    passed: count('passed'),
    recovered: count('recovered'),
    standing: text('standing').$type<SignatureRating>().notNull().default('unproven'),
    /** On the empty signature's row: the odds level that the suite's `standing` values were computed with. */
    level: integer('level'),
    isStale: flag('is_stale'),
  },
  (t) => [
    primaryKey({ columns: [t.suite, t.sign] }),
    index('sign_counts_stale').on(t.isStale).where(sql`is_stale = 1`),
  ],
);

/** A passing run that may have tampered with its grading. */
export const suspectPasses = sqliteTable('suspect_passes', {
  runId: integer('run_id').primaryKey(),
  kind: text('kind').$type<TamperingKind>().notNull(),
  sentence: text('sentence').notNull(),
  step: text('step'),
});

/** The user's data, by a group's id. */
export const groupLabels = sqliteTable('group_labels', {
  cause: text('cause').primaryKey(),
  name: text('name'),
  state: text('state').$type<GroupState>().notNull(),
  stateSince: integer('state_since').notNull(),
});

/** The attempts that were in a group, by ids that outlast a reindex. See `group-members.ts`. */
export const groupMembers = sqliteTable(
  'group_members',
  {
    cause: text('cause').notNull(),
    /** Whose `uid` it is: a run's, a result's, or that of the source in which the result is the given row. */
    knownBy: text('known_by').$type<'run' | 'result' | 'row'>().notNull(),
    uid: text('uid').notNull(),
    row: integer('row').notNull(),
    /** When the attempt started, else when it was first imported. */
    at: integer('at').notNull(),
  },
  (t) => [primaryKey({ columns: [t.cause, t.knownBy, t.uid, t.row] })],
);

/** The user's data. See `reviews.ts` in the store. */
export const reviews = sqliteTable(
  'reviews',
  {
    /** Whose `uid` it is: a run's, or that of the source in which the result is the given row. */
    knownBy: text('known_by').$type<'run' | 'row'>().notNull(),
    uid: text('uid').notNull(),
    row: integer('row').notNull(),
    at: integer('at').notNull(),
    review: json<Review>('review').notNull(),
  },
  (t) => [primaryKey({ columns: [t.knownBy, t.uid, t.row, t.at] })],
);
