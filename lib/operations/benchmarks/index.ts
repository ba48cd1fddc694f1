import { z } from 'zod';
import { buildBench } from '../../features/benchmarks/bench';
import { buildCaseGrid } from '../../features/benchmarks/case-grid';
import { toLimits } from '../../features/benchmarks/choice';
import { CASE_VIEWS } from '../../features/benchmarks/types/cases';
import { listSuiteBatches } from '../../store/batches';
import { queryArmBatches, selectSuite } from '../../store/read/counted';
import { buildSelection } from '../../store/selection';
import { paging, scope } from '../inputs';
import { operation, SCAN } from '../operation';
import { loadCountedAttempts } from './attempts';
import { loadCase, loadComparedCase } from './case';
import { findNightChanges } from './changes';
import { compareFilters } from './compare';
import { findCoverage } from './coverage';
import { findDiscrepancies } from './discrepancies';
import { contrastArmOutcomes } from './habits';
import { defaultedLimits } from './limits';
import { findBatchNames, makeBatchNamer } from './nights';
import { loadResultPage } from './results';
import { loadTrend } from './trend';

const MAX_CASES = 1_000_000;

const ofSuite = scope.extend({ suite: z.string() });
const side = z.string('Give two filters, such as ?baseline=model:a&candidate=model:b.');

export const bench = operation({
  ...SCAN,
  summary: 'pass rate, latency and cost by arm',
  route: 'GET /api/v1/bench',
  input: scope.extend({
    ...defaultedLimits,
    by: z.string().optional().meta({
      parameter: 'by',
      value: 'key',
      description: "slice by this key of the cases' metadata, such as severity",
    }),
    slicesAlways: z.boolean().optional(),
  }),
  run: (db, input) =>
    buildBench(loadCountedAttempts(db, input), { ...input, ...toLimits(input) }, (arms) => findDiscrepancies(db, arms)),
});

export const compare = operation({
  ...SCAN,
  summary: 'is B better than A? Each is a filter',
  route: 'GET /api/v1/compare',
  input: scope.extend({
    baseline: side,
    candidate: side,
    cases: z.int().min(1).max(MAX_CASES).optional().meta({
      value: 'n',
      description: 'the suite has this many cases, and one that a side does not list failed there',
    }),
  }),
  run: compareFilters,
});

export const habits = operation({
  ...SCAN,
  summary: "what each arm's failed runs do differently from its passing ones",
  route: 'GET /api/v1/habits',
  input: scope,
  run: contrastArmOutcomes,
});

export const listResults = operation({
  ...SCAN,
  summary: 'results, failures first; with `latestOnly`, those that a benchmark counts',
  input: scope.extend({ ...paging.shape, latestOnly: z.boolean().optional().meta({ parameter: 'latest' }) }),
  run: loadResultPage,
});

export const getCaseGrid = operation({
  ...SCAN,
  summary: "a suite's verdicts by case and arm",
  input: ofSuite.extend({ ...paging.shape, view: z.enum(CASE_VIEWS).default('all').meta({ parameter: 'show' }) }),
  run(db, { suite, view, offset = 0, limit = Infinity, ...input }) {
    const attempts = loadCountedAttempts(db, input).filter((attempt) => attempt.suite === suite);
    return buildCaseGrid(attempts, view, offset, limit);
  },
});

export const getCase = operation({
  ...SCAN,
  summary: "every arm's attempts at one case",
  input: ofSuite.extend({ ...paging.shape, name: z.string() }),
  run: loadCase,
});

export const compareCase = operation({
  ...SCAN,
  summary: 'the attempts at one case of the two sides of a comparison',
  input: scope.omit({ filter: true }).extend({ ...paging.shape, name: z.string(), baseline: side, candidate: side }),
  run: loadComparedCase,
});

export const nameBatches = operation({
  lane: 'quick',
  cache: 'until-change',
  summary: "batches' names as people read them, each within its suite if it has one",
  input: scope
    .omit({ filter: true })
    .extend({ batches: z.array(z.object({ suite: z.string().nullable(), batch: z.string() })) }),
  run: findBatchNames,
});

export const getTrend = operation({
  ...SCAN,
  summary: "each arm's pass rate in every batch that the filter allows, if some arm ran more than one",
  input: ofSuite,
  run: loadTrend,
});

export const getNightChanges = operation({
  ...SCAN,
  summary: 'each arm against its own previous batch, on the cases that both ran',
  input: scope,
  run: findNightChanges,
});

export const getLatestNight = operation({
  ...SCAN,
  summary: 'under `batch:latest`, the latest night against the one before, for what it lacks; else null',
  input: scope,
  run: (db, input) => (input.filter?.includes('batch:latest') ? findNightChanges(db, input) : null),
});

export const getCoverage = operation({
  ...SCAN,
  summary: "by suite, what a benchmark's figures leave out or run together",
  input: scope,
  run: findCoverage,
});

export const listArmBatches = operation({
  ...SCAN,
  summary: "a suite's arms with their batches, newest first",
  input: ofSuite,
  run(db, input) {
    const order = listSuiteBatches(db, input.suite);
    const ran = queryArmBatches(db, selectSuite(buildSelection(db, input), input.suite));
    const nameBatch = makeBatchNamer(db, input);
    return ran
      .sort((a, b) => order.indexOf(a.batch) - order.indexOf(b.batch))
      .map((one) => ({ ...one, name: nameBatch(one) }));
  },
});
