import { type Batch, emptyBatch, packFragment } from '../derive/packing/batch';
import { packBodies, type StoredBody } from '../derive/packing/bodies';
import type { Output, RunWriter } from '../formats/format';
import { joinBuffers } from '../formats/text/head';
import type { SavedView } from '../model/explore';
import type { Grade } from '../model/result';
import type { Mapping } from '../model/source';
import type { Body } from '../model/step';
import type { StatedSummary } from '../model/summary';
import type { Findings } from '../store';
import { getOrAdd, sumOf } from '../util/collections';
import { compress } from '../util/compress';
import { UserError } from '../util/errors';
import { formatCount } from '../util/numbers';
import { oneLine } from '../util/text';
import { BodyFacts } from './body-facts';

/** Small enough to load for one step, large enough to compress well. */
const BLOCK_SIZE = 192 * 1024;
const SOURCE_BLOCK_BYTES = 512 * 1024;
/** Before compression: what is held in memory, and so the most that one transaction writes. */
const BATCH_SIZE = 8 * 1024 * 1024;
const MAX_WARNINGS = 50;
const MAX_UNKNOWN_TYPES = 50;

interface OpenBlock {
  first: number;
  entries: StoredBody[];
  size: number;
}

/** Gathers what a format reads into batches for the store. */
export class Collector implements Output {
  private batch = emptyBatch();
  private size = 0;
  private runs = 0;
  private rows = 0;
  /** The block that each run is filling. */
  private readonly open = new Map<number, OpenBlock>();
  /** The source's bytes that do not fill a block yet, and where they start. */
  private unkept: { start: number; size: number; chunks: Buffer[] } = { start: 0, size: 0, chunks: [] };
  private readonly warnings: string[] = [];
  private warningCount = 0;
  private readonly unknown = new Map<string, number>();
  private savedViews: SavedView[] = [];
  private readonly summaries: StatedSummary[] = [];
  private mapping: Mapping | null = null;

  highestScore: number | null = null;

  constructor(
    private readonly name: string,
    private readonly format: string,
    private readonly maxSteps = Infinity,
  ) {}

  openRun(): RunWriter {
    const ordinal = this.runs++;
    const facts = new BodyFacts();
    let bodies = 0;
    // Counted as they come, so that a run is refused before it fills the memory.
    const steps = new Set<string>();
    return {
      addBody: (step, body) => {
        this.checkLength(ordinal, steps.add(step).size);
        facts.recordBody(body);
        const size = estimateSize(body);
        if ((this.open.get(ordinal)?.size ?? 0) + size > BLOCK_SIZE) this.closeBlock(ordinal);
        const block = getOrAdd(this.open, ordinal, () => ({ first: bodies, entries: [], size: 0 }));
        block.entries.push([step, body]);
        block.size += size;
        this.size += size;
        return bodies++;
      },
      finish: (part) => {
        this.checkLength(ordinal, part.steps.length);
        const packed = packFragment(ordinal, facts.applyTo(part));
        this.batch.parts.push(packed);
        this.size += 1000 + packed.outline.length;
      },
    };
  }

  private checkLength(ordinal: number, steps: number): void {
    if (steps <= this.maxSteps) return;
    throw new UserError(
      `run ${ordinal + 1} has more than ${formatCount(this.maxSteps)} steps, which is the limit. Split it into shorter runs, each with an id of its own`,
    );
  }

  /** Adds the next chunk of the source's own bytes, to be stored. */
  keep(chunk: Buffer): void {
    this.unkept.chunks.push(chunk);
    this.unkept.size += chunk.length;
    if (this.unkept.size >= SOURCE_BLOCK_BYTES) this.closeSourceBlock();
  }

  addGrade(grade: Grade): void {
    this.batch.grades.push({ row: this.rows++, grade });
    if (grade.score !== null) this.highestScore = Math.max(this.highestScore ?? -Infinity, grade.score);
    this.size += 1000 + (grade.output?.length ?? 0) + sumOf(grade.artifacts ?? [], ({ text }) => text.length);
  }

  addSummary(summary: StatedSummary): void {
    this.summaries.push(summary);
  }

  addSavedViews(views: SavedView[]): void {
    this.savedViews = this.savedViews.concat(views);
  }

  warn(line: number | null, message: string): void {
    if (this.warningCount++ < MAX_WARNINGS)
      this.warnings.push(`${this.name}${line === null ? '' : `:${line}`}: ${message}`);
  }

  countUnknown(recordType: string): void {
    const name = oneLine(recordType, 60);
    const type = this.unknown.has(name) || this.unknown.size < MAX_UNKNOWN_TYPES ? name : '(others)';
    this.unknown.set(type, (this.unknown.get(type) ?? 0) + 1);
  }

  setMapping(mapping: Mapping): void {
    this.mapping = mapping;
  }

  get isFull(): boolean {
    return this.size >= BATCH_SIZE;
  }

  take(): Batch {
    for (const ordinal of this.open.keys()) this.closeBlock(ordinal);
    const { batch } = this;
    this.batch = emptyBatch();
    this.size = 0;
    return batch;
  }

  takeAll(): Batch {
    if (this.unkept.size > 0) this.closeSourceBlock();
    return this.take();
  }

  private closeBlock(part: number): void {
    const block = this.open.get(part);
    if (block) this.batch.bodies.push({ part, first: block.first, data: packBodies(block.entries) });
    this.open.delete(part);
  }

  private closeSourceBlock(): void {
    const { start, size, chunks } = this.unkept;
    this.batch.bytes.push({ start, data: compress(joinBuffers(chunks)) });
    this.unkept = { start: start + size, size: 0, chunks: [] };
    this.size += size / 2;
  }

  /** Runs `work`, returns the findings, then drops its warnings and summaries: it will run again and repeat them. */
  findingsAfter(work: () => void): Findings {
    const [warnings, warningCount, summaries] = [this.warnings.length, this.warningCount, this.summaries.length];
    work();
    const findings = structuredClone(this.findings());
    [this.warnings.length, this.warningCount, this.summaries.length] = [warnings, warningCount, summaries];
    return findings;
  }

  findings(): Findings {
    const unlisted = this.warningCount - this.warnings.length;
    return {
      format: this.format,
      warnings: unlisted ? [...this.warnings, `${this.name}: and ${unlisted} more warnings`] : this.warnings,
      unknownRecords: Object.fromEntries(this.unknown),
      mapping: this.mapping,
      summaries: this.summaries,
      savedViews: this.savedViews,
    };
  }
}

/** Roughly its length as JSON. */
function estimateSize(body: Body): number {
  let size = 0;
  const pending: unknown[] = [body];
  for (const value of pending) {
    size += typeof value === 'string' ? value.length + 10 : 10;
    if (typeof value === 'object' && value) for (const inner of Object.values(value)) pending.push(inner);
  }
  return size;
}
