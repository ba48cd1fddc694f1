'use client';

import { ChevronRight } from 'lucide-react';
import { toColumnFilter } from '@/lib/features/permissions/columns';
import type {
  MatrixLine,
  MatrixRow,
  PermissionCell,
  PermissionColumn,
  PermissionMatrix,
} from '@/lib/features/permissions/types';
import { RISK_WORDS } from '@/lib/features/permissions/words';
import { toolName } from '@/lib/features/words';
import { sumOf } from '@/lib/util/collections';
import { plural } from '@/lib/util/numbers';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import type { Column } from '../ui/table/columns';
import { DataTable } from '../ui/table/data-table';
import { runsUrl } from '../ui/urls';
import { CallsLink, usePageUrl } from './calls-link';
import { ColumnName, nameColumn, selectColumn } from './column-name';
import { heat } from './heat';
import { COUNTS, cellText, FIRST_COLUMN, MatrixCell, toOfferedTerm } from './matrix-cell';

const WORRYING_PLACES = ['outside the project', 'protected', 'secret-looking'];

const countCalls = (cell: PermissionCell) => sumOf(COUNTS, ({ key }) => cell[key]);

export function ExpandAll({ isAllOpen }: { isAllOpen: boolean }) {
  return (
    <Link href={usePageUrl()({ open: isAllOpen ? 'none' : 'all' })} scroll={false} replace className="link-accent">
      {isAllOpen ? 'Collapse all' : 'Expand all'}
    </Link>
  );
}

/** A tool, or one of its uses. */
interface Line {
  tool: MatrixRow;
  use?: MatrixLine;
}

function ToolName({ tool, open, filter }: { tool: MatrixRow; open: string[]; filter: string }) {
  const name = { title: tool.name, className: 'link truncate', children: toolName(tool.name) };
  const pageUrl = usePageUrl();
  const toggled = tool.uses ? open.filter((name) => name !== tool.name) : [...open, tool.name];
  return (
    <span className="flex items-center gap-0.5">
      {tool.hasUses ? (
        <Link
          href={pageUrl({ open: toggled.join(',') || 'none' })}
          scroll={false}
          replace
          aria-label={`${tool.uses ? 'Collapse' : 'Expand'} ${tool.name}`}
          className="grid size-5 shrink-0 place-items-center rounded text-muted hover:bg-hover hover:text-ink"
        >
          <ChevronRight aria-hidden className={cx('size-3.5', tool.uses && 'rotate-90')} />
        </Link>
      ) : (
        <span className="w-5 shrink-0" />
      )}
      {tool.total.state === 'used' ? (
        <CallsLink of={{ tool: toolName(tool.name) }} {...name} />
      ) : (
        <Link href={runsUrl(filter, toOfferedTerm(tool))} {...name} />
      )}
    </span>
  );
}

function UseName({ tool, use }: Required<Line>) {
  const isPlace = tool.risk === 'read' || tool.risk === 'write';
  const isWorrying = isPlace && WORRYING_PLACES.includes(use.name);
  if (use.total.state !== 'used') return <span className="font-mono text-xs">{use.name}</span>;
  return (
    <CallsLink
      of={{ tool: toolName(tool.name), use: use.name }}
      title={use.name}
      className={cx('link', !isPlace && 'font-mono text-xs', isWorrying && 'text-warn')}
    >
      {use.name}
    </CallsLink>
  );
}

export function Matrix({ matrix, filter }: { matrix: PermissionMatrix; filter: string }) {
  const { by, columns: groups, rows } = matrix;
  const open = rows.filter(({ uses }) => uses).map(({ name }) => name);
  const most = rows.flatMap(({ cells }) => cells).reduce((largest, cell) => Math.max(largest, countCalls(cell)), 1);
  const showCalls = (
    getCell: (line: MatrixLine) => PermissionCell | undefined,
    group?: PermissionColumn,
  ): Partial<Column<Line>> => ({
    value({ tool, use }) {
      const cell = getCell(use ?? tool);
      return cell ? cellText(cell) : null;
    },
    parts: Object.fromEntries(
      [...COUNTS, { key: 'offeredRuns', word: 'runs with it on offer' } as const].map(({ key, word }) => [
        word,
        ({ tool, use }) => getCell(use ?? tool)?.[key] ?? null,
      ]),
    ),
    cell({ tool, use }) {
      const cell = getCell(use ?? tool);
      const offeredUrl = () => runsUrl(filter, group ? toColumnFilter(by, group.value) : '', toOfferedTerm(tool, use));
      const calls = { tool: toolName(tool.name), use: use?.name, ...(group && selectColumn(matrix, group)) };
      return cell && <MatrixCell cell={cell} calls={calls} offeredUrl={offeredUrl} />;
    },
  });
  const columns: Column<Line>[] = [
    {
      name: 'Tool',
      value: ({ tool }) => toolName(tool.name),
      cell: ({ tool, use }) =>
        use ? <UseName tool={tool} use={use} /> : <ToolName tool={tool} open={open} filter={filter} />,
      isRowHeading: true,
      ...FIRST_COLUMN,
      cellClass: ({ use }) => (use ? 'truncate pl-8 sm:pl-11' : 'pl-2.5 font-medium'),
    },
    { name: 'Use', value: ({ use }) => use?.name ?? null, isHidden: true },
    { name: 'Risk', value: ({ tool }) => RISK_WORDS[tool.risk], isHidden: true },
    {
      name: 'All',
      ...showCalls(({ total }) => total),
      isHidden: groups.length < 2,
      className: 'border-r border-r-edge px-3',
      headerClass: 'min-w-36 align-top text-sm text-ink',
    },
    ...groups.map(
      (group, index): Column<Line> => ({
        name: nameColumn(by, group),
        hasNameInHeader: true,
        header: () => <ColumnName by={by} column={group} filter={filter} />,
        ...showCalls(({ cells }) => cells[index], group),
        cellStyle({ tool, use }) {
          const cell = (use ?? tool).cells[index];
          return cell && heat(countCalls(cell), most);
        },
        className: 'border-r px-3 last:border-r-0',
        headerClass: 'min-w-36 align-top',
      }),
    ),
  ];
  return (
    <DataTable<Line>
      label={`Tools by ${by}`}
      columns={columns}
      rows={rows.flatMap((tool) => [{ tool }, ...(tool.uses ?? []).map((use) => ({ tool, use }))])}
      getKey={({ tool, use }) => JSON.stringify([tool.name, use?.name])}
      getRowProps={({ use }) => ({ className: use && '*:py-1' })}
      sections={{
        getKey: ({ tool }) => tool.risk,
        renderHeading: ({ tool }) => <span className="font-medium text-muted">{RISK_WORDS[tool.risk]}</span>,
      }}
      renderBelow={({ tool, use }) =>
        tool.usesLeftOut > 0 &&
        use === tool.uses?.at(-1) && (
          <td colSpan={groups.length + (groups.length > 1 ? 2 : 1)} className="pl-11 text-xs text-muted">
            <span className="sticky left-11">
              and {plural(tool.usesLeftOut, 'rarer use')}; narrow the filter to see them
            </span>
          </td>
        )
      }
      className="max-h-[80dvh] rounded-b-lg"
    />
  );
}
