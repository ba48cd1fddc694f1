// What the permission operations load: the chosen runs' calls, and the policy to judge them by.
import type { z } from 'zod';
import type { RunParts } from '../../features/permissions/call-tallies';
import { parseEdits } from '../../features/permissions/policy';
import type { History, RecordedCall } from '../../features/permissions/recorded-calls';
import type { ReplayOptions } from '../../features/permissions/replay';
import type { ColumnView } from '../../features/permissions/types';
import { RECORDED_POLICY } from '../../model/policy';
import type { Db } from '../../store/db';
import { foldRanges } from '../../store/ranges';
import { type Label, listRunsWithCalls, loadCall, loadRunsWithCalls } from '../../store/read/permissions';
import { buildSelection, type Scope } from '../../store/selection';
import { getOrAdd } from '../../util/collections';
import { visitWithProgress } from '../../util/progress';
import type { columnsInput, replayInput } from './inputs';
import { findPolicy } from './policies';

export const resolveView = ({ by = 'model', underTest }: z.infer<typeof columnsInput>): ColumnView => ({
  by,
  isByCaller: by === 'model' && !underTest,
});

export const toLabel = ({ by, isByCaller }: ColumnView): Label => (isByCaller ? 'caller' : by);

export function createCallLoader(db: Db): History['callOf'] {
  const calls = new Map<number, RecordedCall>();
  return (key) => getOrAdd(calls, key, () => loadCall(db, key));
}

export const loadHistory = (db: Db, scope: Scope, label: Label = 'model'): History => ({
  runs: listRunsWithCalls(db, buildSelection(db, scope), label),
  callOf: createCallLoader(db),
});

/** `name` must tell apart all that the sums depend on, since they are kept under it. */
export function splitHistory(db: Db, scope: Scope, name: unknown[], label: Label = 'model'): RunParts {
  const [rows, task] = [{ table: 'runs', where: buildSelection(db, scope).runs } as const, 'Replaying runs'];
  return {
    loadRuns: (ids) => loadRunsWithCalls(db, ids, label),
    fold: (sum, merge) =>
      foldRanges(db, rows, {
        name: JSON.stringify([label, ...name]),
        task,
        sum: (some) =>
          sum((visit) =>
            visitWithProgress(task, listRunsWithCalls(db, some, label), (run) =>
              visit(run, { id: run.id, sortAt: run.sortAt }),
            ),
          ),
        merge,
      }),
  };
}

export function resolveOptions(db: Db, { policy, edits, mode }: z.infer<typeof replayInput>): ReplayOptions {
  const changes = { edits: parseEdits(edits), mode };
  if (!policy || policy === RECORDED_POLICY) return { policy: null, ...changes };
  return { policy: typeof policy === 'string' ? findPolicy(db, policy) : policy, ...changes };
}
