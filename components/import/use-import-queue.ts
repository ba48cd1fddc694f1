'use client';

import { useRouter } from 'next/navigation';
import { useRef, useState } from 'react';
import { groupBy, naturalOrder } from '@/lib/model/collections';
import { messageOf } from '@/lib/model/errors';
import { stemOf } from '@/lib/model/paths';
import { blankReport, type FileReport } from '@/lib/model/source';
import type { Picked } from './dropped-files';
import { type UploadJob, upload } from './upload';

export interface Imported {
  key: number;
  job: UploadJob;
  report: FileReport;
}

export interface Activity {
  path: string;
  /** How much of this file has been sent. At 1, the server is reading it. */
  sent: number;
  done: number;
  total: number;
}

/** Uploads files one at a time, and keeps what became of each. */
export function useImportQueue() {
  const router = useRouter();
  const waiting = useRef<UploadJob[]>([]);
  const isDraining = useRef(false);
  const lastKey = useRef(0);
  const [activity, setActivity] = useState<Activity | null>(null);
  const [imported, setImported] = useState<Imported[]>([]);

  async function enqueue(jobs: UploadJob[]) {
    waiting.current = waiting.current.concat(jobs);
    if (isDraining.current) return;
    isDraining.current = true;
    for (let done = 0, job = waiting.current.shift(); job; done++, job = waiting.current.shift()) {
      const current = job;
      const { path } = current;
      const show = (sent: number) => setActivity({ path, sent, done, total: done + 1 + waiting.current.length });
      show(0);
      const reports = await upload(current, show).catch((error: unknown) => [
        { ...blankReport(path, 'failed'), error: `${path}: ${messageOf(error)}` },
      ]);
      const finished = reports.map((report) => ({ key: ++lastKey.current, job: current, report }));
      setImported((earlier) => [...earlier, ...finished]);
    }
    isDraining.current = false;
    setActivity(null);
    router.refresh();
  }

  function add(files: Picked[]) {
    if (files.length === 0) return;
    const group = crypto.randomUUID();
    const byStem = groupBy(files, ({ path }) => stemOf(path));
    const jobs = files.map((picked) => ({
      ...picked,
      group,
      nameRepeats: (byStem.get(stemOf(picked.path))?.length ?? 0) > 1,
    }));
    enqueue(jobs.sort((a, b) => naturalOrder(a.path, b.path)));
  }

  function retry({ job }: Imported, map: UploadJob['map']) {
    setImported((earlier) => earlier.filter((one) => one.job !== job));
    enqueue([{ ...job, map }]);
  }

  return { activity, imported, add, retry, clear: () => setImported([]) };
}
