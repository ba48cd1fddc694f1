import type { SavedView } from '../model/explore';
import type { Grade } from '../model/result';
import type { RunFragment } from '../model/run';
import type { ImportOptions, Mapping } from '../model/source';
import type { Body, Span } from '../model/step';
import type { StatedSummary } from '../model/summary';
import { UserError } from '../util/errors';
import type { Fields } from './text/fields';

/** A file's content as UTF-8, already unzipped. It can be read more than once. */
export interface SourceFile {
  path: string;
  options: ImportOptions;
  /** The id of the format that it is stored in, if it was imported before. */
  storedAs?: string;
  open(): AsyncIterable<Buffer>;
}

/** The start of a file, which is all that detection sees. */
export interface Probe {
  path: string;
  options: ImportOptions;
  head: Buffer;
  /** Its first JSON objects: lines, array items or whole documents. */
  records: Fields[];
}

/** Takes one run's text as it is read, so that only its narrow steps stay in memory. */
export interface RunWriter {
  /** Returns the body's number within the run. */
  addBody(step: string, body: Body): number;
  finish(part: RunFragment): void;
}

export interface Warnings {
  warn(line: number | null, message: string): void;
}

export interface Output extends Warnings {
  openRun(): RunWriter;
  addGrade(grade: Grade): void;
  addSummary(summary: StatedSummary): void;
  /** Only an export has any, and only an import takes them. */
  addSavedViews?(views: SavedView[]): void;
  countUnknown(recordType: string): void;
  setMapping(mapping: Mapping): void;
}

export interface JsonRecord extends Span {
  value: Fields;
}

/** Reads JSON records as they come. */
export interface RecordReader {
  add(record: JsonRecord): void;
  /** Finishes every run as it now stands. More records may follow, and then it is called again. */
  finish(): void;
  /** Set if `finish` made a choice that later records could change. The file is then read afresh when it grows. */
  isSpent?: boolean;
}

export interface Format {
  id: string;
  /** How messages name it; left out where it only accompanies another format. */
  description?: string;
  /** Keys that its first records have. A file with most of them, but which `detect` refuses, is told what it lacks. */
  keys?: string[];
  /**
   * Its files can be read as result rows too. They are if the user maps their columns, or if they are stored as rows,
   * since notes and verdicts are tied to a result's labels and row.
   */
  yieldsToRows?: boolean;
  detect(probe: Probe): boolean;
  read(file: SourceFile, output: Output): Promise<void>;
  /** For a log of appended records: lets it be followed by reading only what is new. See `recordByRecord`. */
  follow?(file: Omit<SourceFile, 'open'>, output: Output): RecordReader;
}

/** The file is a table of results, but which column holds the grade is for the user to say. */
export class UncertainMapping extends UserError {
  constructor(
    message: string,
    readonly mapping: Mapping,
    /** False if no column has a known name, so that the table may not hold results at all. */
    readonly isLikelyResults: boolean,
  ) {
    super(message);
  }
}
