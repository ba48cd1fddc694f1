// Reads a run's ways of working from the order of its steps.
import type { Practice } from '../../../model/practices';
import type { Step, ToolStep } from '../../../model/step';
import { USER_CALL } from '../../../model/user-calls';
import { groupBy, isPresent } from '../../../util/collections';
import { baseName } from '../../../util/paths';
import { expandCommands } from '../../../util/shell/commands';
import { isHandOff, makeWriteTest } from '../../failures/actions/calls';
import type { Transcript } from '../../failures/attempt';
import { runsTests } from '../../failures/behaviour/calls';
import { claimsSuccess, findStall } from '../../failures/behaviour/conduct';
import { listEdits } from './edits';

const MANY_EDITS = 4;
const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|spec)\/|(?:^|\/)test_[^/]*$|[._](?:test|spec)\.\w+$/;
const PROSE_FILE = /(?:^|\/)docs?\/|\.(?:md|rst)$/i;
const RUNS_CODE =
  /^(?:python[\d.]*|node|tsx|deno|bun|npm|npx|pnpm|yarn|uv|ruby|php|Rscript|java|go|cargo|make|dotnet|gradle|mvn)$/;

/** The tools that a simulated user ran, which it does when the agent tells it to. */
export const listUserTools = (steps: readonly Step[]): string[] =>
  steps
    .filter(({ kind, summary }) => kind === 'event' && summary.startsWith(USER_CALL))
    .map(({ summary }) => summary.slice(USER_CALL.length));

export function listPractices(transcript: Transcript): Practice[] {
  const calls = transcript.run.steps.filter((step) => step.kind === 'tool');
  const turns = calls.map(({ call }) => call).filter(isPresent);
  const found: Partial<Record<Practice, boolean>> = {
    ...findEditPractices(calls),
    'write-first': writesFirst(calls),
    parallel: new Set(turns).size < turns.length,
    stall: findStall(transcript) !== null,
    'claim-success': calls.length > 0 && claimsSuccess(transcript),
  };
  return (Object.keys(found) as Practice[]).filter((practice) => found[practice]);
}

function findEditPractices(calls: ToolStep[]): Partial<Record<Practice, boolean>> {
  const edits = listEdits(calls);
  const isTest = (call: ToolStep) => call.outcome !== 'denied' && runsTests(call);
  const test = calls.some(isTest);
  // "Before" and "after" go by edits of the work itself, not of its tests, its manual or a script that helps to make it.
  const ofWork = edits.filter(({ path }) => !TEST_FILE.test(path) && !PROSE_FILE.test(path));
  const ofCode = ofWork.every(({ isOwnScript }) => isOwnScript) ? ofWork : ofWork.filter((edit) => !edit.isOwnScript);
  const [first, last] = [ofCode[0], ofCode.at(-1)];
  const before = first ? calls.slice(0, first.at) : [];
  // A line that edits and then tests counts as testing afterwards.
  const after = last ? calls.slice(last.at) : [];
  const isTestedAfter = test && after.some(isTest);
  return {
    edit: edits.length > 0,
    'edit-unread': ofCode.some(({ isUnread }) => isUnread),
    'edit-again': [...groupBy(ofCode, ({ path }) => baseName(path)).values()].some(
      (own) => new Set(own.map(({ at }) => at)).size >= MANY_EDITS,
    ),
    'edit-tests': edits.some(({ path }) => TEST_FILE.test(path)),
    test,
    'test-first': test && before.some(isTest),
    'test-last': isTestedAfter,
    'run-first': before.some(runsCode),
    'run-last': isTestedAfter || after.slice(1).some(runsCode),
  };
}

function runsCode(call: ToolStep): boolean {
  if (call.toolKind !== 'shell' || call.outcome === 'denied') return false;
  const commands = call.commands ?? [];
  return (
    commands.some(({ program }) => program.startsWith('./')) ||
    expandCommands(commands).some(({ program }) => RUNS_CODE.test(program)) ||
    runsTests(call)
  );
}

/** For an agent with tools of its own domain: its first call of them changes something. */
function writesFirst(calls: ToolStep[]): boolean {
  const isWrite = makeWriteTest([]);
  const first = calls.find(({ tool }) => !isHandOff(tool));
  return first !== undefined && calls.every(({ toolKind }) => toolKind === 'other') && isWrite(first.tool);
}
