'use client';

import { ArrowRightLeft, Check, ChevronLeft, ChevronRight, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ReviewQueue } from '@/lib/features/failures/review/types';
import { formatProgress } from '@/lib/features/failures/review/words';
import { formatCount } from '@/lib/util/numbers';
import { Badge } from '../../ui/badge';
import { Button, ButtonLink } from '../../ui/button';
import { Link } from '../../ui/link';
import { Key, Meter } from '../../ui/page';
import { Sentence } from '../../ui/sentence';
import { ErrorLine } from '../../ui/states';
import { useHotkeys } from '../../ui/use-hotkeys';
import { MoveDialog } from './move-dialog';
import { useReview } from './use-review';

/** Puts the review bar above a run or a result, if it was opened as part of a review. */
export function ReviewFrame({ queue, children }: { queue: ReviewQueue | null; children: ReactNode }) {
  if (!queue) return children;
  return (
    <div className="flex h-full flex-col">
      <ReviewBar queue={queue} />
      <div className="relative min-h-0 flex-1 overflow-y-auto">{children}</div>
    </div>
  );
}

const Hint = ({ children }: { children: string }) => (
  <span aria-hidden className="max-sm:hidden">
    <Key>{children}</Key>
  </span>
);

function ReviewBar({ queue }: { queue: ReviewQueue }) {
  const { name, total, reviewed, position, current, previous, next } = queue;
  const { links, go, decide, undo, undone, isBusy, error } = useReview(queue);
  const [isMoving, setMoving] = useState(false);
  const review = current?.diagnosis.review;
  const confirm = () => decide({ group: current?.diagnosis.group?.id });
  const move = () => current && !isBusy && setMoving(true);
  // A key that is held down must not decide on one failure after another.
  useHotkeys({ y: confirm, m: move, u: undo }, { repeats: false });
  useHotkeys({ '[': () => go(previous), ']': () => go(next) });
  const isDone = total > 0 && reviewed === total;
  return (
    <section aria-label="Review" aria-busy={isBusy} className="shrink-0 border-b bg-panel px-3 py-1.5 sm:px-5">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
        <p className="min-w-0 flex-1 basis-56 truncate max-sm:basis-full">
          <span className="text-muted">Reviewing </span>
          <Link href={links.group} title={name} className="link font-medium">
            <Sentence text={name} />
          </Link>
        </p>
        <p role="status" className="flex items-center gap-2 text-xs whitespace-nowrap text-muted tabular-nums">
          {isDone ? (
            <Link href={links.group} className="link-accent">
              All {formatCount(total)} reviewed. Back to Failures
            </Link>
          ) : (
            <>
              <span className="w-16 max-sm:hidden">
                {reviewed > 0 && <Meter share={reviewed / total} fill="bg-accent" />}
              </span>
              {formatProgress(queue)}
            </>
          )}
        </p>
        <div className="flex flex-wrap items-center gap-1.5 max-sm:order-last">
          {review ? (
            <Badge tone="outline">
              {review.rule ? <ArrowRightLeft aria-hidden /> : <Check aria-hidden />}
              {review.rule ? 'Moved' : 'Confirmed'}
            </Badge>
          ) : (
            <Button aria-keyshortcuts="y" disabled={!current} onClick={confirm}>
              <Check aria-hidden /> Confirm <Hint>y</Hint>
            </Button>
          )}
          <Button aria-keyshortcuts="m" disabled={!current} onClick={move}>
            Move… <Hint>m</Hint>
          </Button>
          <Button look="ghost" aria-keyshortcuts="u" title={undone ?? undefined} disabled={!undone} onClick={undo}>
            <Undo2 aria-hidden /> Undo <Hint>u</Hint>
          </Button>
        </div>
        <nav
          aria-label="Failures of the group"
          className="-mr-1.5 ml-auto flex items-center gap-1 text-xs text-muted tabular-nums"
        >
          <ButtonLink look="ghost" label="Previous failure" href={previous && links.item(previous)}>
            <ChevronLeft />
          </ButtonLink>
          {position === null ? 'Not in the group' : `${formatCount(position)} of ${formatCount(total)}`}
          <ButtonLink look="ghost" label="Next failure" href={next && links.item(next)}>
            <ChevronRight />
          </ButtonLink>
        </nav>
      </div>
      {!isMoving && <ErrorLine>{error}</ErrorLine>}
      {isMoving && current && (
        <MoveDialog
          id={current.id}
          error={error}
          onChoose={(choice) => decide(choice, () => setMoving(false))}
          onClose={() => setMoving(false)}
        />
      )}
    </section>
  );
}
