import { z } from 'zod';
import { CHECK_GROUPS } from '../../features/runs/evidence/types';
import { OWN_VERDICTS } from '../../model/notes';
import { RUN_SORTS } from '../../model/sorting';
import * as values from '../../store/read/facets';
import * as list from '../../store/read/runs';
import { byId, paging, scope, signed } from '../inputs';
import { operation, SCAN, WRITE } from '../operation';
import * as changes from './changes';
import * as compare from './compare-runs';
import * as evidence from './evidence';
import * as facets from './facets';
import * as notes from './notes';
import * as detail from './run-detail';
import * as records from './run-records';
import * as steps from './steps';

const ordered = scope.extend({
  limit: paging.shape.limit,
  sort: z.enum(RUN_SORTS).optional().meta({ value: 'by', description: 'what to sort by' }),
  order: z.enum(['desc', 'asc']).optional().meta({ value: 'way', description: 'which way' }),
});
const byStep = byId.extend({ step: z.string() });
const search = byId.extend({ text: z.string().default('') });

const LOOK_UP = { lane: 'quick', cache: 'until-change' } as const;
/** An answer about one run or result is large and seldom asked for twice. */
const ONE_RUN = { lane: 'quick', cache: 'none' } as const;

export const listRuns = operation({
  summary: 'a page of runs, newest first',
  route: 'GET /api/v1/runs',
  input: ordered.extend({
    after: z.string().optional().meta({ value: 'cursor', description: "go on from an earlier page's `next`" }),
    before: z.string().optional().meta({ value: 'cursor', description: "go back from a later page's `previous`" }),
  }),
  ...LOOK_UP,
  run: list.listRuns,
});

export const findNeighbours = operation({
  summary: 'where a run stands in a filtered, sorted list',
  input: ordered.omit({ limit: true }).extend(byId.shape),
  ...LOOK_UP,
  run: list.findNeighbours,
});

export const listFacets = operation({
  summary: 'the values of the main fields, with their numbers of runs',
  input: scope,
  ...SCAN,
  run: facets.listFacets,
});

export const listFieldValues = operation({
  summary: "a field's values that contain a text, for completing a filter",
  route: 'GET /api/ui/values',
  input: z.object({ field: z.string().default(''), typed: z.string().default('') }),
  ...SCAN,
  run: values.listFieldValues,
});

export const getRun = operation({
  summary: 'one run, with its steps and checks',
  route: 'GET /api/v1/runs/{id}',
  input: byId,
  ...ONE_RUN,
  run: detail.getRun,
});

export const openRun = operation({
  summary: 'a run as its page first shows it: whole, or if it is long, only the steps around one',
  input: byId.extend({ step: z.string().optional() }),
  ...LOOK_UP,
  run: detail.openRun,
});

export const getRunRecords = operation({
  summary: "a run's original records, to build a replay fixture from",
  input: byId,
  ...ONE_RUN,
  run: records.getRunRecords,
});

export const getStep = operation({
  summary: "a step's input and output",
  route: 'GET /api/ui/runs/{id}/steps/{step}',
  input: byStep,
  ...ONE_RUN,
  run: steps.getStep,
});

export const listStepBodies = operation({
  summary: 'the input and output of some steps, given with commas between; a large answer stops early',
  route: 'GET /api/ui/runs/{id}/bodies',
  input: byId.extend({ steps: z.string().max(8000) }),
  ...ONE_RUN,
  run: steps.listStepBodies,
});

export const getRawStep = operation({
  summary: 'the records that a step was read from, as the file has them',
  route: 'GET /api/ui/runs/{id}/steps/{step}/raw',
  input: byStep,
  ...ONE_RUN,
  run: steps.getRawStep,
});

export const findInRun = operation({
  summary: 'the ids of the steps that hold a text, in any letter case, in order',
  route: 'GET /api/ui/runs/{id}/find',
  input: search,
  ...ONE_RUN,
  run: steps.findInRun,
});

export const getRunChanges = operation({
  summary: 'the net diff of each file that a run edited, and the steps that may have changed more',
  route: 'GET /api/ui/runs/{id}/changes',
  input: byId,
  ...SCAN,
  run: changes.getRunChanges,
});

export const compareRuns = operation({
  summary: 'two runs step by step, or one beside the closest passing run of its case',
  input: z.object({ a: z.string(), b: z.string().optional() }),
  ...SCAN,
  run: compare.compareRuns,
});

export const getEvidence = operation({
  summary: "a result's first checks and the names of its artifacts",
  route: 'GET /api/ui/results/{id}/evidence',
  input: byId,
  ...LOOK_UP,
  run: (db, { id }) => evidence.getEvidence(db, id),
});

export const listChecks = operation({
  summary: "some of a result's checks, with their details",
  route: 'GET /api/ui/results/{id}/checks',
  input: byId.extend({ group: z.enum(CHECK_GROUPS).default('missed'), ...paging.shape }),
  ...LOOK_UP,
  run: evidence.listChecks,
});

export const getArtifact = operation({
  summary: "the text of one of a result's artifacts",
  route: 'GET /api/ui/results/{id}/artifact',
  input: byId.extend({ name: z.string().default('') }),
  ...ONE_RUN,
  run: evidence.getArtifact,
});

export const findInArtifacts = operation({
  summary: "the names of a result's artifacts that hold a text, in any letter case",
  route: 'GET /api/ui/results/{id}/find',
  input: search,
  ...ONE_RUN,
  run: evidence.findInArtifacts,
});

export const setNote = operation({
  summary: "replace one author's note on a run or a step; one with no text and no tags is removed",
  route: 'PUT /api/ui/runs/{id}/note',
  input: byId.extend({
    step: z.string().nullable(),
    text: z.string().trim().max(20_000),
    tags: z.array(z.string().trim().max(100)).max(50),
    ...signed.shape,
    seen: z.object({ text: z.string(), tags: z.array(z.string()) }).optional(),
  }),
  ...WRITE,
  run: notes.setNote,
});

export const setModelNote = operation({
  summary: "replace one author's model note on a run or a step; one with no text and no labels is removed",
  route: 'PUT /api/ui/runs/{id}/model-note',
  input: byId.extend({
    step: z.string().nullable(),
    author: z.string().trim().min(1).max(80),
    text: z.string().trim().max(4000),
    labels: z.array(z.string().trim().max(100)).max(20),
  }),
  ...WRITE,
  run: notes.setModelNote,
});

export const setOwnVerdict = operation({
  summary: "overrule a result's grader, or with no verdict, let the grader's apply again",
  route: 'PUT /api/ui/results/{id}/verdict',
  input: byId.extend({
    verdict: z.enum(OWN_VERDICTS).optional(),
    reason: z.string().trim().max(2000).optional(),
    ...signed.shape,
    seen: z.object({ verdict: z.string(), reason: z.string() }).nullish(),
  }),
  ...WRITE,
  run: notes.setOwnVerdict,
});

export const saveFilter = operation({
  summary: 'keep a filter under a name; an empty filter removes the name',
  route: 'PUT /api/ui/saved-filters',
  input: z.object({ name: z.string().trim().max(80), filter: z.string().trim().max(4000) }),
  ...WRITE,
  run: notes.saveFilter,
});
