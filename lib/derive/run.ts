import { listPractices, listUserTools } from '../features/benchmarks/habits/practices';
import type { ContractSet } from '../model/contracts';
import { sumKnown, sumTokens } from '../model/tokens';
import { computeAccount } from './assemble/account';
import type { Pricer } from './pricing/pricer';
import { buildCallRows, buildTimeRows, buildToolRows } from './rows/calls';
import { buildContractRows } from './rows/contracts';
import { buildCostLines } from './rows/cost';
import { buildFailureRows } from './rows/failures';
import type { CountedCall, RunInput } from './rows/input';
import { buildStepBlocks } from './rows/step-blocks';
import { buildSummary, listCommands, listFeatures } from './rows/summary';
import { buildTranscript } from './stored-run';

export interface Settings {
  pricer: Pricer;
  contracts: ContractSet[];
}

export type RunRows = ReturnType<typeof deriveRun>;

/**
 * Everything that queries read about a run, with no database. Each family of rows is worked out when it is read, so
 * that one can be rebuilt alone. `row.status` is as graded: a run with violations has failed, whatever it says.
 */
export function deriveRun(input: RunInput, { pricer, contracts }: Settings) {
  const { run, repeated } = input;
  const graded = input.result?.siblings ?? [];
  const reported = {
    costUsd: sumKnown(graded.map(({ costUsd }) => costUsd)),
    tokens: sumTokens(graded.map(({ tokens }) => tokens)),
  };
  const account = computeAccount(run, { repeated, result: reported, pricer });
  const calls: CountedCall[] = [];
  run.steps.forEach((step, index) => {
    if (step.kind === 'tool' && !repeated.has(step.call ?? '')) calls.push({ number: index + 1, ...step });
  });
  const { row, usage } = buildSummary(input, account, calls);
  let checked: ReturnType<typeof buildContractRows> | undefined;
  const checkContracts = () => (checked ??= buildContractRows(input, row, calls, contracts));
  return {
    row,
    usage,
    offeredTools: run.offeredTools,
    get attributes() {
      return {
        has: listFeatures(run, account, row),
        command: listCommands(calls),
        tag: row.tags,
        did: listPractices(buildTranscript(run, input.readBody)),
        user_tool: listUserTools(run.steps),
      };
    },
    get times() {
      return buildTimeRows(account.calls, calls);
    },
    get cost() {
      return buildCostLines(run, account, row.cost, pricer);
    },
    get steps() {
      return buildStepBlocks(run, account, repeated);
    },
    get tools() {
      return buildToolRows(calls, row.model);
    },
    get calls() {
      return buildCallRows(run, calls);
    },
    get contracts() {
      return checkContracts();
    },
    get failures() {
      return buildFailureRows(input, row, calls, input.violations ?? checkContracts().violations);
    },
  };
}
