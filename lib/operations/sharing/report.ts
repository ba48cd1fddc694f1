// A report's figures, from the operations behind the pages and on one snapshot.
import { z } from 'zod';
import { MAX_CHOSEN, MAX_SUMMARY_LENGTH, type ReportOutline, SECTION_IDS } from '../../features/sharing/report/choices';
import type { ReportFacts } from '../../features/sharing/report/facts';
import type { Db } from '../../store/db';
import { listRunlessSamples } from '../../store/read/failure-group';
import { buildSelection, type Scope } from '../../store/selection';
import * as benchmarks from '../benchmarks';
import { optionalLimits } from '../benchmarks/limits';
import * as contracts from '../contracts';
import * as failures from '../failures';
import { scope } from '../inputs';
import { type Operation, parseInput } from '../operation';
import * as permissions from '../permissions';
import { policy } from '../permissions/inputs';
import * as runs from '../runs';
import * as usage from '../usage';
import { buildOutline, chooseGroups, chooseNotes } from './report-choices';
import { gatherHabits } from './report-habits';

const MAX_SAMPLES = 5;

const ids = z.array(z.string()).max(MAX_CHOSEN).optional();

export const reportInput = scope.extend({
  title: z.string().optional().meta({ value: 'text', description: 'its heading' }),
  summary: z
    .string()
    .max(MAX_SUMMARY_LENGTH)
    .optional()
    .meta({ value: 'text', description: 'your own words, put first' }),
  section: z
    .array(z.enum(SECTION_IDS))
    .optional()
    .meta({ value: 'name', description: `only this section; repeat for more: ${SECTION_IDS.join(', ')}` }),
  group: ids.meta({ value: 'id', description: 'name and show only this group of failures; repeat for more' }),
  note: ids.meta({ value: 'run', description: "add this run's notes, or all; repeat for more (default: none)" }),
  policy: policy.describe("the name of a stored policy (default: each run's own, else the latest stored)"),
  noMask: z.boolean().optional().meta({ description: 'leave secrets as they are' }),
  ...optionalLimits,
});

const createAsker =
  (db: Db, given: Scope) =>
  <Input extends z.ZodObject, Answer>(asked: Operation<Input, Answer>, more?: Partial<z.input<Input>>) =>
    asked.run(db, parseInput(asked.input, { ...given, ...more }));

export function outlineReport(db: Db, given: Scope): ReportOutline {
  const ask = createAsker(db, given);
  return buildOutline(db, given, ask(usage.stats), ask(failures.groupFailures));
}

export function gatherReport(db: Db, { filter, timeZone, ...input }: z.infer<typeof reportInput>): ReportFacts {
  const ask = createAsker(db, { filter, timeZone });
  const notes = chooseNotes(db, { filter, timeZone }, input.note);
  const loadSamples = (group: string) =>
    listRunlessSamples(db, buildSelection(db, { filter, timeZone }), group, MAX_SAMPLES).flatMap(
      (id) => ask(failures.getResultExample, { id }) ?? [],
    );
  const [stats, groups] = [ask(usage.stats), ask(failures.groupFailures)];
  const policy = input.policy || ask(permissions.listPolicyChoices).preferred;
  const bench = ask(benchmarks.bench, input);
  return {
    filter: filter?.trim() ?? '',
    hasSample: ask(usage.getInventory).hasSample,
    stats,
    failures: groups,
    details: chooseGroups(groups, input.group).map(({ id, count, runCount }) => {
      return { id, detail: ask(failures.getFailureGroup, { id }), samples: runCount < count ? loadSamples(id) : [] };
    }),
    hasChosenGroups: input.group !== undefined,
    summary: input.summary?.trim() ?? '',
    notes: notes
      .slice(0, MAX_CHOSEN)
      .map((note) => ({ ...note, example: ask(failures.getExample, { id: note.run, step: note.step }) })),
    noteCount: notes.length,
    suspects: ask(failures.findSuspects),
    recurring: ask(failures.listRecurringErrors),
    bench,
    habits: gatherHabits(db, { filter, timeZone }, bench),
    benchCoverage: ask(benchmarks.getCoverage),
    changes: ask(benchmarks.getNightChanges),
    matrix: ask(permissions.countToolUse, { open: '' }),
    coverage: policy ? ask(permissions.measureCoverage, { policy }) : null,
    denied: stats.deniedCalls ? ask(permissions.listPermissionCalls, { outcome: 'denied', limit: 10 }) : null,
    contracts: ask(contracts.getContractGrid),
    violations: ask(contracts.listViolations),
    usage: ask(usage.getUsage),
    dearest: ask(runs.listRuns, { sort: 'cost', limit: 5 }).runs.filter(({ costUsd }) => costUsd),
  };
}
