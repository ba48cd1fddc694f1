'use client';

import { CircleCheck, CircleMinus, CircleX, TriangleAlert, X } from 'lucide-react';
import { useState } from 'react';
import { describeProgress } from '@/lib/features/sources/progress';
import {
  describeFileBriefly,
  describeImport,
  describeJobs,
  describeMapping,
  differsFromStated,
  isGuessed,
  isToldByJob,
} from '@/lib/features/sources/words';
import type { FileReport, JobReport } from '@/lib/model/source';
import { formatCount, plural } from '@/lib/util/numbers';
import { Button } from '../ui/button';
import { cx } from '../ui/cx';
import { FormDialog } from '../ui/dialog';
import { Link } from '../ui/link';
import { url } from '../ui/urls';
import { describeLeftBehind, LeftBehindLine } from './left-behind-line';
import { MappingFields, readMapping } from './mapping-fields';
import type { Imported, useImportQueue } from './use-import-queue';

const MAX_LISTED_FILES = 200;

const needsColumns = ({ mapping, sourceId }: FileReport): boolean => mapping !== null && sourceId === null;
const listColumns = ({ report }: Imported): string => JSON.stringify(report.mapping?.columns.map(({ name }) => name));
const urgency = (report: FileReport): number =>
  report.error ? 0 : report.warnings.length ? 1 : report.status === 'skipped' ? 2 : 3;

export function ImportTray({
  activity,
  imported,
  jobReports,
  leftBehind,
  retry,
  resend,
  clear,
}: ReturnType<typeof useImportQueue>) {
  const [chosen, setChosen] = useState<Imported | null>(null);
  const [dismissed, setDismissed] = useState<number[]>([]);
  if (!activity && imported.length === 0 && !leftBehind) return null;
  const asking =
    chosen ??
    (activity
      ? undefined
      : imported.find(({ key, report }) => report.error && needsColumns(report) && !dismissed.includes(key)));
  const listed = imported.filter(({ report }) => !isToldByJob(report));
  const alike = imported.filter(
    (one) => one !== asking && needsColumns(one.report) && asking && listColumns(one) === listColumns(asking),
  );
  const close = () => {
    setChosen(null);
    setDismissed(imported.map(({ key }) => key));
  };
  return (
    <section
      aria-label="Import"
      className="fixed right-4 bottom-4 z-30 flex max-h-[50dvh] w-[min(28rem,calc(100vw-2rem))] flex-col floating"
    >
      <div className="flex items-center justify-between gap-2 py-1.5 pr-1.5 pl-3">
        <p role="status" className="min-w-0 flex-1 truncate leading-7 font-medium">
          {activity
            ? `${activity.sent < 1 ? 'Sending' : 'Reading'} ${formatCount(activity.done + 1)} of ${formatCount(activity.total)}: ${activity.path}`
            : leftBehind && imported.length === 0
              ? describeLeftBehind(leftBehind)
              : describeImport(imported.map(({ report }) => report))}
        </p>
        {!activity && imported.some(({ isUnsent }) => isUnsent) && <Button onClick={resend}>Try again</Button>}
        {!activity && (
          <Button look="ghost" label="Close" onClick={clear}>
            <X />
          </Button>
        )}
      </div>
      {activity && (
        <div className="mx-3 mb-2 flex shrink-0 items-center gap-3 text-xs text-muted tabular-nums">
          <progress
            aria-label="Import progress"
            className="h-1.5 min-w-0 flex-1 overflow-hidden rounded-full bg-line [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
            value={activity.share}
          />
          {describeProgress(activity.share, activity.elapsedMs)}
        </div>
      )}
      <ul className="overflow-y-auto">
        {leftBehind && <LeftBehindLine left={leftBehind} />}
        {jobReports
          .toSorted((a, b) => Number(differsFromStated(b)) - Number(differsFromStated(a)))
          .map((job) => (
            <JobLine key={`${job.kind} ${job.path}`} job={job} />
          ))}
        {listed
          .toSorted((a, b) => urgency(a.report) - urgency(b.report))
          .slice(0, MAX_LISTED_FILES)
          .map((one) => (
            <FileLine key={one.key} report={one.report} onMap={() => setChosen(one)} />
          ))}
        {listed.length > MAX_LISTED_FILES && (
          <li className="border-t px-3 py-2 text-xs text-muted">
            and {plural(listed.length - MAX_LISTED_FILES, 'more file')}
          </li>
        )}
      </ul>
      {asking?.report.mapping && (
        <FormDialog
          key={asking.key}
          title="Which column holds the grade?"
          description={`Spoor can't be sure how to read ${asking.report.path}. Choose the verdict or the score, and check the rest.`}
          submit="Import"
          error={asking.job.choices && describeFileBriefly(asking.report)}
          onClose={close}
          onSubmit={(form) => {
            setChosen(null);
            retry(form.has('alike') ? [asking, ...alike] : [asking], readMapping(form));
          }}
        >
          {alike.length > 0 && (
            <label className="flex items-center gap-1.5">
              <input type="checkbox" name="alike" />
              Also use these choices for {plural(alike.length, 'other file')} with the same columns
            </label>
          )}
          <MappingFields mapping={asking.report.mapping} />
        </FormDialog>
      )}
    </section>
  );
}

const LOOKS = [
  [CircleX, 'text-bad'],
  [TriangleAlert, 'text-warn'],
  [CircleMinus, 'text-muted'],
  [CircleCheck, 'text-good'],
] as const;

function JobLine({ job }: { job: JobReport }) {
  const differs = differsFromStated(job);
  const [Icon, tone] = LOOKS[differs ? 1 : 3];
  return (
    <li className="flex gap-2 border-t px-3 py-2 text-xs">
      <Icon aria-hidden className={cx('mt-px size-3.5 shrink-0', tone)} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-medium">{job.path}</p>
        <p role={differs ? 'alert' : undefined} className={differs ? 'font-medium text-warn' : undefined}>
          {describeJobs([job])[0]?.text}
        </p>
      </div>
    </li>
  );
}

function FileLine({ report, onMap }: { report: FileReport; onMap(): void }) {
  const [Icon, tone] = LOOKS[urgency(report)] ?? LOOKS[0];
  const details = url('/sources', { search: report.sourceId });
  return (
    <li className="flex gap-2 border-t px-3 py-2 text-xs">
      <Icon aria-hidden className={cx('mt-px size-3.5 shrink-0', tone)} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-medium">{report.path}</p>
        <p className="text-muted">
          {report.error && needsColumns(report)
            ? 'Not imported yet: which column holds the grade is not certain.'
            : describeFileBriefly(report)}
        </p>
        {report.sourceId && report.mapping && isGuessed(report.mapping) && (
          <p className="text-muted">
            Columns: {describeMapping(report.mapping)}.{' '}
            <Link href={details} className="text-accent underline">
              Correct
            </Link>
          </p>
        )}
        {report.warnings.length > 0 && (
          <Link href={details} className="text-warn underline">
            {plural(report.warnings.length, 'warning')}
          </Link>
        )}
      </div>
      {needsColumns(report) && <Button onClick={onMap}>Choose columns</Button>}
    </li>
  );
}
