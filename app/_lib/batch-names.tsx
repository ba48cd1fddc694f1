import type { ReactNode } from 'react';
import { BatchNames } from '@/components/ui/batch-name';
import { type BatchId, isShownByTime, toBatchKey } from '@/lib/features/benchmarks/batch-names';
import { spoor } from '@/lib/server/backend';
import { viewer } from './viewer';

/** Gives a page the readable names of the batches that it shows. */
export async function withBatchNames(shown: { suite: string | null; batch: string | null }[], page: ReactNode) {
  const ids = shown.flatMap(({ suite, batch }): BatchId[] => (batch && isShownByTime(batch) ? [{ suite, batch }] : []));
  const wanted = new Map(ids.map((id) => [toBatchKey(id), id]));
  const { timeZone } = await viewer();
  const found = wanted.size ? await spoor().nameBatches({ batches: [...wanted.values()], timeZone }) : [];
  const names = Object.fromEntries([...wanted.keys()].map((key, index) => [key, found[index] ?? '']));
  return <BatchNames names={names}>{page}</BatchNames>;
}
