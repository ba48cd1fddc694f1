import { sql } from 'drizzle-orm';
import { distinct, groupBy, naturalOrder, sumOf } from '../../model/collections';
import type { PermissionCell, PermissionMatrix } from '../../model/permissions';
import { TOOL_KINDS, type ToolKind } from '../../model/step';
import type { Db } from '../db';
import { type Scope, selection } from '../selection';

type Counts = Pick<PermissionCell, 'ran' | 'errored' | 'denied' | 'unanswered'>;

/** Tools against models, as the files recorded them. A column is a run's model, so it includes that run's subagents. */
export function permissionMatrix(db: Db, scope: Scope = {}): PermissionMatrix {
  const chosen = selection(db, scope);
  const inScope = sql`run_id in (select id from runs where ${chosen.runs})`;
  const used = db.all<Counts & { tool: string; model: string; kind: ToolKind }>(sql`
    select tool, model, min(kind) as kind, sum(ran) as ran, sum(errored) as errored, sum(denied) as denied, sum(unanswered) as unanswered
    from ${chosen.isEverything ? sql`tool_totals` : sql`run_tools where ${inScope}`} group by tool, model`);
  const offers = db
    .all<{ model: string | null; tools: string | null; runs: number }>(sql`
      select model, (select tools from toolsets where id = toolset_id) as tools, count(*) as runs
      from runs where ${chosen.runs} group by model, toolset_id`)
    .map(({ tools, ...offer }) => ({ ...offer, tools: tools === null ? null : new Set<string>(JSON.parse(tools)) }));
  const byModel = [...groupBy(offers, ({ model }) => model)]
    .map(([model, own]) => ({
      model,
      own,
      runs: sumOf(own, ({ runs }) => runs),
      runsListingTools: sumOf(own, ({ runs, tools }) => (tools ? runs : 0)),
    }))
    .sort((a, b) => b.runs - a.runs || naturalOrder(a.model ?? '', b.model ?? ''));
  const usesOf = groupBy(used, ({ tool }) => tool);

  const rows = distinct([...usesOf.keys(), ...offers.flatMap(({ tools }) => [...(tools ?? [])])]).map((tool) => {
    const uses = usesOf.get(tool) ?? [];
    const cells = byModel.map(({ model, own, runs, runsListingTools }): PermissionCell => {
      const use = uses.find((one) => one.model === (model ?? ''));
      const { ran = 0, errored = 0, denied = 0, unanswered = 0 } = use ?? {};
      const offeredRuns = sumOf(own, (offer) => (offer.tools?.has(tool) ? offer.runs : 0));
      const state = use ? 'used' : offeredRuns > 0 ? 'unused' : runsListingTools === runs ? 'not-offered' : 'unknown';
      return { ran, errored, denied, unanswered, offeredRuns, state };
    });
    return { tool, kind: uses[0]?.kind ?? null, cells };
  });
  const calls = ({ cells }: (typeof rows)[number]) =>
    sumOf(cells, (cell) => cell.ran + cell.errored + cell.denied + cell.unanswered);
  const rank = ({ kind }: (typeof rows)[number]) => (kind ? TOOL_KINDS.indexOf(kind) : TOOL_KINDS.length);
  return {
    columns: byModel.map(({ own: _, ...column }) => column),
    rows: rows.sort((a, b) => rank(a) - rank(b) || calls(b) - calls(a) || naturalOrder(a.tool, b.tool)),
    refusals: db.all(sql`
      select refused_by as "by", count(*) as calls from tool_calls indexed by tool_calls_refused
      where refused_by is not null and ${inScope} group by 1 order by 2 desc, 1`),
  };
}
