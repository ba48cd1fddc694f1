'use client';

import { createContext, type ReactNode, use } from 'react';
import { type BatchId, toBatchKey } from '@/lib/features/benchmarks/batch-names';
import type { RunSummary } from '@/lib/features/runs/types';

const Names = createContext<Record<string, string>>({});

/** Holds the readable names of a page's batches, by their keys. */
export function BatchNames({ names, children }: { names: Record<string, string>; children: ReactNode }) {
  return <Names value={names}>{children}</Names>;
}

/** The id, which filters take, is in the tooltip. */
export function BatchName({ className, ...id }: BatchId & { className?: string }) {
  return (
    <span title={id.batch} className={className}>
      {use(Names)[toBatchKey(id)] ?? id.batch}
    </span>
  );
}

type Labelled = Pick<RunSummary, 'suite' | 'variant' | 'batch' | 'trial'>;

/** A run's variant, batch and trial, on one line. */
export function RunLabels({ run: { suite, variant, batch, trial }, first }: { run: Labelled; first?: string | null }) {
  const names = use(Names);
  const batchName = suite && batch && (names[toBatchKey({ suite, batch })] ?? batch);
  return [first, variant, batchName, trial !== null && `trial ${trial}`].filter(Boolean).join(' · ');
}
