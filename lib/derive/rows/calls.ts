// A run's calls: how long they took, their counts by tool, and the form in which a policy replays them.
import { findGuestCalls } from '../../features/permissions/callers';
import { readPolicy } from '../../features/permissions/read-policy';
import {
  forEachCall,
  getCallTarget,
  listUses,
  packCalls,
  toRunFolder,
} from '../../features/permissions/recorded-calls';
import type { ModelCall } from '../../model/run';
import { getElapsedMs, type Outcome, type ToolStep } from '../../model/step';
import { getOrAdd, groupBy, isPresent } from '../../util/collections';
import { pack } from '../../util/compress';
import { digest } from '../../util/digest';
import { findMainModel } from '../assemble/account';
import type { StoredRun } from '../stored-run';
import type { CountedCall } from './input';

const MAX_PLAIN_TARGET_LENGTH = 600;

export function buildTimeRows(modelCalls: ModelCall[], toolCalls: ToolStep[]) {
  const join = (calls: (ModelCall | ToolStep)[]) => calls.map(getElapsedMs).filter(isPresent).map(Math.round).join();
  // A refused call never ran, so its wait says nothing about the tool.
  const ran = toolCalls.filter(({ tool, outcome }) => tool && outcome !== 'denied');
  return [
    ...[...groupBy(modelCalls, (call) => call.model ?? '')].map(([model, own]) => ({
      tool: '',
      model,
      times: join(own),
    })),
    ...[...groupBy(ran, (call) => call.tool)].map(([tool, own]) => ({ tool, model: '', times: join(own) })),
  ].filter(({ times }) => times);
}

export function buildToolRows(calls: CountedCall[], model: string | null) {
  const counts = [...groupBy(calls, (call) => call.tool)].map(([tool, own]) => {
    const count = (wanted: Outcome) => own.filter(({ outcome }) => outcome === wanted).length;
    const failed = { errored: count('error'), denied: count('denied'), unanswered: count('unanswered') };
    return { tool, model: model ?? '', kind: own[0]?.toolKind ?? 'other', ran: count('ok'), ...failed };
  });
  const refused = calls.flatMap(({ number, tool, refusedBy }) => (refusedBy ? { step: number, tool, refusedBy } : []));
  return { counts, refused };
}

/** A call that other runs may have made too. Most are stored already, so they are described on demand. */
export interface DistinctCall {
  hash: string;
  describe(): { tool: string; uses: string; target: string | Buffer };
}

export function buildCallRows(run: StoredRun, calls: CountedCall[]) {
  const cwd = run.cwd?.toWellFormed() ?? null;
  const folder = toRunFolder(cwd);
  const { policy, isPolicy } = readPolicy(run.parts.map((part) => part.policy).find(isPresent));
  return {
    cwd,
    isClaude: run.parts.some(({ family }) => family === 'claude') || /^claude[- _]code/i.test(run.agent ?? ''),
    policy: isPolicy ? policy : null,
    guestCalls: findGuestCalls(calls, run.calls, findMainModel(run)),
    /** `getKeys` is given each distinct call once, and answers in the same order. */
    pack(getKeys: (calls: DistinctCall[]) => number[]): Buffer {
      const places = new Map<string, number>();
      const own: DistinctCall[] = [];
      const placed = calls.map((step) => {
        const target = getCallTarget(step, folder).toWellFormed();
        // How a path is classified depends on whether the run's folder is known.
        const identity = `${step.tool}\0${step.toolKind}\0${folder ? 'known' : cwd}\0${target}`;
        const describe = () => ({
          tool: step.tool,
          uses: listUses(step, target, cwd).join('\n'),
          target: target.length > MAX_PLAIN_TARGET_LENGTH ? pack(target) : target,
        });
        return getOrAdd(places, identity, () => own.push({ hash: digest([identity]), describe }) - 1);
      });
      const keys = getKeys(own);
      return packCalls(calls, (index) => keys[placed[index] ?? 0] ?? 0);
    },
  };
}

export function listCallKeys(packed: Buffer): Set<number> {
  const keys = new Set<number>();
  forEachCall(packed, (key) => keys.add(key));
  return keys;
}
