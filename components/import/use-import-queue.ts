'use client';

import { useRouter } from 'next/navigation';
import { useRef, useState } from 'react';
import { blankReport, type FileReport, type ImportReport, type JobReport } from '@/lib/model/source';
import { mayHoldJob } from '@/lib/model/trial-folders';
import { compareNatural, groupBy, sumOf } from '@/lib/util/collections';
import { getErrorMessage } from '@/lib/util/errors';
import { getFileStem } from '@/lib/util/paths';
import { Unanswered, withSignIn } from '../ui/connection';
import { makeRandomId } from '../ui/random-id';
import type { Picked } from './dropped-files';
import { bundle, followProgress, type UploadJob, upload } from './upload';
import { useLeftBehind } from './use-left-behind';

export interface Imported {
  key: number;
  job: UploadJob;
  report: FileReport;
  /** The server never answered, so the same upload can be tried again. */
  isUnsent: boolean;
}

export interface Activity {
  path: string;
  /** How much of this file has been sent. At 1, the server is reading it. */
  sent: number;
  done: number;
  total: number;
  /** How far all the files have got, from 0 to 1. */
  share: number;
  elapsedMs: number;
}

/** A request takes as long as this many more bytes would. */
const BYTES_PER_REQUEST = 200_000;
/** Most of a file's time is the server's. */
const SHARE_OF_SENDING = 0.1;

const weigh = ({ file }: UploadJob): number => file.size + BYTES_PER_REQUEST;

/** Uploads files one at a time, and keeps what became of each. */
export function useImportQueue() {
  const router = useRouter();
  const waiting = useRef<UploadJob[]>([]);
  const queuedWeight = useRef(0);
  const sending = useRef<UploadJob | null>(null);
  const lastKey = useRef(0);
  const [activity, setActivity] = useState<Activity | null>(null);
  const [imported, setImported] = useState<Imported[]>([]);
  const [jobReports, setJobReports] = useState<JobReport[]>([]);
  const unsent = imported.filter(({ isUnsent }) => isUnsent).map(({ job }) => job);
  const { leftBehind, forget } = useLeftBehind(() => [...unsent, sending.current ?? [], ...waiting.current].flat());

  async function enqueue(jobs: UploadJob[]) {
    forget(jobs);
    waiting.current = waiting.current.concat(jobs);
    queuedWeight.current += sumOf(jobs, weigh);
    if (sending.current) return;
    const startedAt = Date.now();
    let doneWeight = 0;
    let isSignedOut = false;
    for (let done = 0, job = waiting.current.shift(); job; done++, job = waiting.current.shift()) {
      const current = job;
      sending.current = current;
      const { path } = current;
      const reached = { sent: 0, read: 0 };
      const show = (now: Partial<typeof reached>) => {
        const { sent, read } = Object.assign(reached, now);
        const own = sent * SHARE_OF_SENDING + read * (1 - SHARE_OF_SENDING);
        const share = (doneWeight + own * weigh(current)) / queuedWeight.current;
        setActivity({
          path,
          sent,
          done,
          total: done + 1 + waiting.current.length,
          share,
          elapsedMs: Date.now() - startedAt,
        });
      };
      show({});
      const stopFollowing = followProgress(current.group, (read) => show({ read: Math.max(read, reached.read) }));
      const send = () => upload(current, (sent) => show({ sent }));
      let isUnsent = false;
      // Someone who declines to sign in is not asked again for each file.
      const answer: ImportReport = await (isSignedOut ? send() : withSignIn(send)).catch((error: unknown) => {
        isUnsent = error instanceof Unanswered;
        isSignedOut = error instanceof Unanswered && error.state === 'signed-out';
        return { files: [{ ...blankReport(path, 'failed'), error: `${path}: ${getErrorMessage(error)}` }] };
      });
      stopFollowing();
      doneWeight += weigh(current);
      // A bundled table whose columns are then chosen is sent again by itself.
      const members = new Map(current.members?.map((member) => [member.path, member]));
      const finished = answer.files.map((report) => ({
        key: ++lastKey.current,
        isUnsent,
        job: (!isUnsent && members.get(report.path)) || current,
        // A refused choice keeps its table, so that the form can ask again.
        report: { ...report, mapping: report.mapping ?? current.choices?.mapping ?? null },
      }));
      const counted = answer.jobs ?? [];
      setJobReports((earlier) => [
        ...earlier.filter((one) => !counted.some((now) => now.path === one.path)),
        ...counted,
      ]);
      setImported((earlier) => [...earlier, ...finished]);
    }
    sending.current = null;
    queuedWeight.current = 0;
    setActivity(null);
    router.refresh();
  }

  function add(files: Picked[]) {
    if (files.length === 0) return;
    const group = makeRandomId();
    const byStem = groupBy(files, ({ path }) => getFileStem(path));
    const jobs = files.map((picked) => ({
      ...picked,
      group,
      nameRepeats: (byStem.get(getFileStem(picked.path))?.length ?? 0) > 1,
    }));
    jobs.sort((a, b) => compareNatural(a.path, b.path));
    enqueue(mayHoldJob(files.map(({ path }) => path)) ? [bundle(jobs, group)] : jobs);
  }

  function retry(files: Imported[], query: string[][]) {
    setImported((earlier) => earlier.filter((one) => !files.includes(one)));
    enqueue(
      files.map(({ job, report: { path, mapping } }) => ({
        ...job,
        choices: { query, mapping },
        only: path === job.path ? job.only : path,
      })),
    );
  }

  function resend() {
    setImported((earlier) => earlier.filter(({ isUnsent }) => !isUnsent));
    enqueue(unsent);
  }

  function clear() {
    forget();
    setImported([]);
    setJobReports([]);
  }

  return { activity, imported, jobReports, leftBehind, add, retry, resend, clear };
}
