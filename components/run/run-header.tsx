'use client';

import { ChevronLeft, ChevronRight, FileDown } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { Neighbours, RunDetail } from '@/lib/features/runs/types';
import { ENDING_WORDS, runName } from '@/lib/features/words';
import { totalTokens } from '@/lib/model/tokens';
import { formatCount, formatDuration, formatScore, plural } from '@/lib/util/numbers';
import { ModelNotes } from '../notes/model-notes';
import { NoteButton } from '../notes/note-button';
import { Notes } from '../notes/notes';
import { OwnVerdict } from '../notes/own-verdict';
import { ScanLabels } from '../notes/scan-labels';
import { VerdictButton } from '../notes/verdict-button';
import { RunCost, RunTokens } from '../runs/run-figures';
import { RunLabels } from '../ui/batch-name';
import { ButtonLink, buttonClass } from '../ui/button';
import { OwnVerdictMark } from '../ui/grader-marks';
import { Link } from '../ui/link';
import { StatusLabel } from '../ui/status';
import { type Query, runUrl, url } from '../ui/urls';
import { useHotkeys } from '../ui/use-hotkeys';
import { useView } from '../ui/use-view';
import { ModelName, Moment } from '../ui/viewer';
import { CostSheet } from './cost-sheet';
import { RunFacts } from './run-facts';
import { Signals, Why } from './run-findings';

const FIXTURE = 'Download as a replay fixture';

export function RunHeader({
  run,
  neighbours,
  kept,
  onChoose,
}: {
  run: RunDetail;
  neighbours: Neighbours;
  /** What the neighbouring runs open with. */
  kept: Query;
  onChoose(step: string): void;
}) {
  const router = useRouter();
  const { search } = useView();
  const list = Object.fromEntries(['filter', 'sort', 'order', 'columns'].map((name) => [name, search.get(name)]));
  const [previous = null, next = null] = [neighbours.previous, neighbours.next].map(
    (id) => id && runUrl(id, { ...list, ...kept }),
  );
  useHotkeys({ '[': () => previous && router.push(previous), ']': () => next && router.push(next) });
  const isAbnormal = !['completed', 'unknown'].includes(run.ending) && run.status !== 'running';
  return (
    <header className="flex shrink-0 flex-col gap-1 border-b px-5 pt-2.5 pb-3">
      <div className="flex items-center gap-x-3 max-sm:flex-wrap">
        <StatusLabel status={run.status} detail={isAbnormal ? ENDING_WORDS[run.ending] : null} />
        {run.hasOwnVerdict && <OwnVerdictMark author={run.grades[0]?.author} />}
        <h1
          title={run.title}
          className="min-w-0 flex-1 truncate text-[17px] font-medium tracking-[-0.01em] max-sm:order-first max-sm:basis-full"
        >
          {runName(run)}
        </h1>
        <div className="ml-auto flex">
          <NoteButton runId={run.id} step={null} notes={run.notes} title="Note on the run" />
          {run.resultId && run.verdict && (
            <VerdictButton
              resultId={run.resultId}
              verdict={run.verdict}
              ownReason={run.hasOwnVerdict ? (run.grades[0]?.reason ?? '') : null}
              author={run.grades[0]?.author}
            />
          )}
          {run.family === 'claude' && (
            <a
              download
              href={`/api/v1/runs/${run.id}/replay`}
              aria-label={FIXTURE}
              title={FIXTURE}
              className={buttonClass({ look: 'ghost', label: FIXTURE })}
            >
              <FileDown />
            </a>
          )}
        </div>
        <nav
          aria-label="Runs in the filter"
          hidden={Boolean(search.get('review'))}
          className="-mr-1.5 flex shrink-0 items-center gap-1 text-xs text-muted tabular-nums"
        >
          <ButtonLink look="ghost" label="Previous run" href={previous}>
            <ChevronLeft />
          </ButtonLink>
          <Link href={url('/runs', list)}>
            {neighbours.position === null
              ? 'Not in the filter'
              : `${formatCount(neighbours.position)} of ${formatCount(neighbours.total)}`}
          </Link>
          <ButtonLink look="ghost" label="Next run" href={next}>
            <ChevronRight />
          </ButtonLink>
        </nav>
      </div>
      <div data-testid="run-figures" className="flex flex-wrap items-center gap-x-4 whitespace-nowrap text-muted">
        {run.model === null ? (
          <span>model unknown</span>
        ) : (
          <span className="text-ink">
            <ModelName model={run.model} />
          </span>
        )}
        {run.agent && <span>{run.agent}</span>}
        <span>{plural(run.toolCalls, 'call')}</span>
        <span>
          {plural(run.toolErrors, 'error')}
          {run.deniedCalls > 0 && ` (${formatCount(run.deniedCalls)} denied)`}
        </span>
        {totalTokens(run.tokens) === null ? (
          <span>tokens unknown</span>
        ) : (
          <span>
            <RunTokens run={run} /> tokens
          </span>
        )}
        {run.costUsd === null ? <span>cost unknown</span> : <RunCost run={run} />}
        {run.durationMs !== null && <span>{formatDuration(run.durationMs)}</span>}
        {run.score !== null && <span>score {formatScore(run.score)}</span>}
        {run.startedAt && <Moment at={run.startedAt} />}
        <span className="min-w-0 whitespace-normal wrap-anywhere empty:hidden">
          <RunLabels run={run} first={run.suite ?? run.project} />
        </span>
        <RunFacts run={run} />
        {Boolean(run.costUsd) && <CostSheet runId={run.id} onChoose={onChoose} />}
        <span className="flex flex-wrap gap-1.5">
          <Signals run={run} onChoose={onChoose} />
        </span>
      </div>
      <Why run={run} onChoose={onChoose} />
      <OwnVerdict run={run} />
      <Notes runId={run.id} step={null} notes={run.notes} />
      <ModelNotes runId={run.id} step={null} notes={run.modelNotes} />
      <ScanLabels run={run} onChoose={onChoose} />
    </header>
  );
}
