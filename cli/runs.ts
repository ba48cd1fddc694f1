import type { RunPage } from '../lib/features/runs/types';
import { shortModel } from '../lib/features/words';
import { totalTokens } from '../lib/model/tokens';
import { UserError } from '../lib/util/errors';
import { formatCost, formatCount, formatDuration, formatTokens, plural, UNKNOWN } from '../lib/util/numbers';
import { createShortener } from '../lib/util/shorten';
import { oneLine } from '../lib/util/text';
import { type CommonFlags, withStore } from './context';
import { describeOneRun } from './one-run-text';
import { respond, table } from './output';

export async function run(id: string | undefined, flags: CommonFlags): Promise<void> {
  if (id !== undefined) {
    const one = await withStore(flags, (store) => store.getRun({ id }));
    if (!one) throw new UserError(`No run has the id "${id}". \`spoor runs\` lists them.`);
    return respond(one, flags.json, describeOneRun);
  }
  respond(await withStore(flags, (store) => store.listRuns(flags)), flags.json, describe);
}

function describe({ total, runs }: RunPage): string {
  if (runs.length === 0) return total ? `${plural(total, 'run')}.` : 'No runs.';
  const shorten = createShortener(
    runs.map(({ title }) => title),
    36,
  );
  const rows = runs.map((one) => [
    one.id,
    one.status,
    shorten(one.title),
    one.model ? shortModel(one.model) : UNKNOWN,
    formatCount(one.toolCalls),
    formatTokens(totalTokens(one.tokens)),
    formatCost(one.costUsd, { isEstimate: one.costIsEstimate, isPartial: one.costIsPartial }),
    formatDuration(one.durationMs),
    oneLine(one.reason ?? '', 60),
  ]);
  const header = ['ID', 'STATUS', 'TITLE', 'MODEL', 'CALLS', 'TOKENS', 'COST', 'TIME', 'WHY'];
  const more =
    runs.length < total ? `\n${formatCount(runs.length)} of ${plural(total, 'run')}; --limit shows more.` : '';
  return table([header, ...rows], [4, 5, 6, 7]) + more;
}
