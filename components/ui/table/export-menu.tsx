'use client';

import { Menu } from '@base-ui/react/menu';
import { Download } from 'lucide-react';
import { createContext, type ReactNode, type RefObject, use, useRef, useState } from 'react';
import { getErrorMessage } from '@/lib/util/errors';
import { type TableRows, toCsv, toMarkdown } from '@/lib/util/table-text';
import { request } from '../api';
import { buttonClass } from '../button';
import { download } from '../download';
import { MENU_ITEM, MenuPopup } from '../menu';
import { url } from '../urls';

const FORMATS = [
  { name: 'CSV', extension: 'csv', type: 'text/csv' },
  { name: 'Markdown', extension: 'md', type: 'text/markdown' },
] as const;

/** Without it, Excel reads UTF-8 as a local code page. */
const BYTE_ORDER_MARK = '\uFEFF';

interface Exportable {
  label: string;
  toRows(asText: boolean): TableRows;
}

export const ExportContext = createContext<RefObject<Exportable | null> | null>(null);

/** Joins a table to the menu that exports it. */
export function ExportScope({ children }: { children: ReactNode }) {
  return <ExportContext value={useRef<Exportable>(null)}>{children}</ExportContext>;
}

export const toSlug = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-');

function withText(address: string): string {
  const [path = '', search] = address.split('?');
  return url(path, { text: 1 }, search);
}

/**
 * Saves the table of its `ExportScope`. For a paged table, `allRows` is an address that gives every row; with a `name`
 * for the file as well, it needs no scope.
 */
export function ExportMenu({ allRows, name }: { allRows?: string; name?: string }) {
  const table = use(ExportContext);
  const [error, setError] = useState<string | null>(null);
  async function exportAs({ extension, type }: (typeof FORMATS)[number]) {
    const isCsv = extension === 'csv';
    const rows = allRows
      ? await request<TableRows>(isCsv ? allRows : withText(allRows))
      : (table?.current?.toRows(!isCsv) ?? []);
    const file = toSlug(name ?? table?.current?.label ?? 'table');
    download(`${file}.${extension}`, type, isCsv ? BYTE_ORDER_MARK + toCsv(rows) : toMarkdown(rows));
    setError(null);
  }
  return (
    <Menu.Root modal={false}>
      {error && (
        <span role="alert" className="text-xs text-bad">
          Not exported: {error}
        </span>
      )}
      <Menu.Trigger
        aria-label="Export the table"
        title="Export the table"
        className={buttonClass({ look: 'ghost', label: 'Export' })}
      >
        <Download aria-hidden />
      </Menu.Trigger>
      <MenuPopup>
        {FORMATS.map((format) => (
          <Menu.Item
            key={format.name}
            onClick={() => exportAs(format).catch((fault: unknown) => setError(getErrorMessage(fault)))}
            className={MENU_ITEM}
          >
            Save as {format.name}
          </Menu.Item>
        ))}
      </MenuPopup>
    </Menu.Root>
  );
}
