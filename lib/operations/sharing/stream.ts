// Runs beside the route or command that takes the text, so it loads nothing of the store.
import { BYTE_ORDER_MARK, CSV_HEADER } from '../../features/sharing/csv';
import { EXPORT_VERSION } from '../../formats/spoor/export';
import { EXPORT_FORMAT } from '../../model/origin';
import { toCsv } from '../../util/table-text';
import { toJsonLine } from '../../util/text';
import type { Operations } from '..';

/** A bad filter is refused here, before anything is written. */
export async function startExport(operations: Operations, input: Parameters<Operations['planExport']>[0]) {
  const { pages, savedViews, ...plan } = await operations.planExport(input);
  async function* write(): AsyncGenerator<string> {
    if (plan.format === 'csv') yield BYTE_ORDER_MARK + toCsv([CSV_HEADER]);
    if (plan.format === 'jsonl')
      yield toJsonLine({ type: EXPORT_FORMAT, version: EXPORT_VERSION, ...(savedViews.length > 0 && { savedViews }) });
    let records = 0;
    for (const page of pages) {
      const texts = await operations.writeExportPage(page);
      records += texts.length;
      yield* texts;
    }
    if (plan.format === 'jsonl') yield toJsonLine({ type: 'end', records });
  }
  return { ...plan, pieces: write() };
}
