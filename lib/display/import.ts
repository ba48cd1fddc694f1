import { sumOf } from '../model/collections';
import type { FileReport, Mapping } from '../model/source';
import { plural } from './numbers';
import { formatName } from './words';

const KNOWN_FORMATS_LEAD = '. Spoor reads ';

export function describeCounts({ runs, results }: { runs: number; results: number }): string {
  return (
    [runs > 0 && plural(runs, 'run'), results > 0 && plural(results, 'result')].filter(Boolean).join(', ') ||
    'no runs or results'
  );
}

/** What became of one file, without its name. */
export function describeFile(file: FileReport): string {
  if (file.error) return file.error.slice(file.path.length + 2);
  if (file.status === 'skipped') return `skipped: ${file.note}`;
  const unknown = sumOf(Object.values(file.unknownRecords), (count) => count);
  const state = {
    unchanged: 'already imported',
    grown: 'grown',
    relabelled: 'relabelled',
    imported: null,
    failed: null,
  }[file.status];
  const remarks = [state, file.note, unknown > 0 && `${plural(unknown, 'record')} of unknown type kept`].filter(
    Boolean,
  );
  return `${formatName(file.format ?? '')}, ${describeCounts(file)}${remarks.length ? ` (${remarks.join('; ')})` : ''}`;
}

/** The same without the list of known formats, which ends some errors and is too long for a list of files. */
export const describeFileBriefly = (file: FileReport): string =>
  describeFile({ ...file, error: file.error?.split(KNOWN_FORMATS_LEAD)[0] ?? null });

export function describeImport(files: FileReport[]): string {
  const count = (...wanted: FileReport['status'][]) => files.filter(({ status }) => wanted.includes(status)).length;
  const unmapped = files.filter(({ error, mapping }) => error && mapping).length;
  const others = Object.entries({
    unchanged: count('unchanged'),
    skipped: count('skipped'),
    failed: count('failed') - unmapped,
    'waiting for columns': unmapped,
  })
    .filter(([, number]) => number > 0)
    .map(([word, number]) => `, ${number} ${word}`);
  return `${plural(count('imported', 'grown', 'relabelled'), 'file')} imported${others.join('')}.`;
}

/** False where every column already has Spoor's own name. */
export const isGuessed = ({ map }: Mapping): boolean =>
  Object.entries(map).some(([field, column]) => column && field !== column);

export function describeMapping({ map }: Mapping): string {
  return Object.entries(map)
    .filter(([, column]) => column)
    .map(([field, column]) => `${field}=${column}`)
    .join(' ');
}
