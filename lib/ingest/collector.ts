import type { Output, RunWriter } from '../formats/format';
import type { Grade } from '../model/result';
import type { Mapping } from '../model/source';
import type { Body } from '../model/step';
import type { StatedSummary } from '../model/summary';
import { oneLine } from '../model/text';
import type { Findings, PendingBatch } from '../store';
import { BodyFacts } from './body-facts';

/** Small enough to load for one step, large enough to compress well. */
const BLOCK_SIZE = 192 * 1024;
/** What is held in memory, and so the most that one transaction writes. */
const BATCH_SIZE = 4 * 1024 * 1024;
const MOST_WARNINGS = 50;
const MOST_UNKNOWN_TYPES = 50;

type Block = PendingBatch['bodies'][number];

const emptyBatch = (): PendingBatch => ({ bytes: [], bodies: [], parts: [], grades: [] });

/** Gathers what a format reads into batches for the store. */
export class Collector implements Output {
  private batch = emptyBatch();
  private size = 0;
  private runs = 0;
  private rows = 0;
  /** The block that each run is filling, with its size. */
  private readonly open = new Map<number, { block: Block; size: number }>();
  private readonly warnings: string[] = [];
  private warningCount = 0;
  private readonly unknown = new Map<string, number>();
  private readonly summaries: StatedSummary[] = [];
  private mapping: Mapping | null = null;

  constructor(private readonly name: string) {}

  openRun(): RunWriter {
    const ordinal = this.runs++;
    const facts = new BodyFacts();
    let bodies = 0;
    return {
      addBody: (step, body) => {
        facts.note(body);
        const size = sizeOf(body);
        let current = this.open.get(ordinal);
        if (!current || current.size + size > BLOCK_SIZE) {
          current = { block: { part: ordinal, first: bodies, entries: [] }, size: 0 };
          this.open.set(ordinal, current);
          this.batch.bodies.push(current.block);
        }
        current.block.entries.push([step, body]);
        current.size += size;
        this.size += size;
        return bodies++;
      },
      finish: (part) => void this.batch.parts.push({ ordinal, part: facts.applyTo(part) }),
    };
  }

  addGrade(grade: Grade): void {
    this.batch.grades.push({ row: this.rows++, grade });
    this.size += 1000 + (grade.output?.length ?? 0);
  }

  addSummary(summary: StatedSummary): void {
    this.summaries.push(summary);
  }

  warn(line: number | null, message: string): void {
    if (this.warningCount++ < MOST_WARNINGS)
      this.warnings.push(`${this.name}${line === null ? '' : `:${line}`}: ${message}`);
  }

  countUnknown(recordType: string): void {
    const name = oneLine(recordType, 60);
    const type = this.unknown.has(name) || this.unknown.size < MOST_UNKNOWN_TYPES ? name : '(others)';
    this.unknown.set(type, (this.unknown.get(type) ?? 0) + 1);
  }

  setMapping(mapping: Mapping): void {
    this.mapping = mapping;
  }

  get isFull(): boolean {
    return this.size >= BATCH_SIZE;
  }

  take(): PendingBatch {
    const { batch } = this;
    this.batch = emptyBatch();
    this.size = 0;
    this.open.clear();
    return batch;
  }

  findings(): Findings {
    const untold = this.warningCount - this.warnings.length;
    return {
      warnings: untold ? [...this.warnings, `${this.name}: and ${untold} more warnings`] : this.warnings,
      unknownRecords: Object.fromEntries(this.unknown),
      mapping: this.mapping,
      summaries: this.summaries,
    };
  }
}

/** Roughly its length as JSON. */
function sizeOf(body: Body): number {
  let size = 0;
  const pending: unknown[] = [body];
  for (const value of pending) {
    size += typeof value === 'string' ? value.length + 10 : 10;
    if (typeof value === 'object' && value) for (const inner of Object.values(value)) pending.push(inner);
  }
  return size;
}
