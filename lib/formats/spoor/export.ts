// Spoor's own export: a version line, each fragment followed by its steps, the results, and a closing count.

import { EXPORT_FORMAT } from '../../model/origin';
import type { RunFragment } from '../../model/run';
import type { Body, Span, Step } from '../../model/step';
import { UserError } from '../../util/errors';
import type { Format, RunWriter } from '../format';
import { readJsonRecords } from '../text/json-records';
import type { ExportRecord } from './records';

export const EXPORT_VERSION = 1;

const RECORD_TYPES: unknown[] = ['part', 'step', 'result', 'end'] satisfies ExportRecord['type'][];

function checkVersion(version: unknown, line: number): void {
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1)
    throw new UserError(`line ${line}: the export's version must be a whole number, not ${JSON.stringify(version)}`);
  if (version > EXPORT_VERSION)
    throw new UserError(
      `line ${line}: this export has format version ${version}, and this Spoor reads up to ${EXPORT_VERSION}. Update Spoor, then import it again.`,
    );
}

function restoreStep({ step, input, output }: ExportRecord & { type: 'step' }, span: Span, writer: RunWriter): Step {
  const keep = (body: Body | null) => body && { ...span, body: writer.addBody(step.id, body) };
  const content = keep(input);
  return step.kind === 'tool' ? { ...step, content, result: keep(output) } : { ...step, content };
}

export const spoorExport: Format = {
  id: EXPORT_FORMAT,
  description: 'Spoor exports',
  detect: ({ records }) => records[0]?.type === EXPORT_FORMAT,
  async read(file, output) {
    // Loaded here, so that other imports don't wait for the validator.
    const { exportRecord, savedViews } = await import('./records');
    let open: { part: RunFragment; writer: RunWriter } | null = null;
    /** Records since the version line; null after the closing one. */
    let count: number | null = null;
    const warnIfOpen = (line: number | null) =>
      count === null || output.warn(line, 'the export has no closing line, so it may be cut short');
    for await (const records of readJsonRecords(file.open(), output)) {
      for (const { value, ...span } of records) {
        if (value.type === EXPORT_FORMAT) {
          checkVersion(value.version, span.line);
          warnIfOpen(span.line);
          const views = savedViews.safeParse(value.savedViews ?? []);
          if (views.data) output.addSavedViews?.(views.data);
          else output.warn(span.line, `saved views skipped: ${views.error.issues[0]?.message}`);
          count = 0;
          continue;
        }
        if (!RECORD_TYPES.includes(value.type)) {
          output.countUnknown(String(value.type));
          continue;
        }
        if (value.type !== 'step') {
          open?.writer.finish(open.part);
          open = null;
        }
        const { data: record, error } = exportRecord.safeParse(value);
        if (!record) {
          const [issue] = error.issues;
          output.warn(span.line, `${value.type} skipped: ${issue?.path.join('.')}: ${issue?.message}`);
        } else if (record.type === 'part') {
          const { type: _, ...part } = record;
          open = { part: { ...part, steps: [] }, writer: output.openRun() };
        } else if (record.type === 'step') {
          if (open && open.part.origin?.runId === record.runId)
            open.part.steps.push(restoreStep(record, span, open.writer));
          else output.warn(span.line, 'step skipped: it does not follow a part of its run');
        } else if (record.type === 'result') {
          for (const grade of record.grades) output.addGrade({ ...grade, line: span.line });
        } else if (count !== null && record.records !== count) {
          output.warn(span.line, `the export was written with ${record.records} records, but has ${count}`);
        }
        count = value.type === 'end' ? null : (count ?? 0) + 1;
      }
    }
    open?.writer.finish(open.part);
    warnIfOpen(null);
  },
};
