import {
  Ban,
  Check,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleMinus,
  CircleX,
  Loader,
  type LucideIcon,
  TriangleAlert,
  X,
} from 'lucide-react';
import type { Verdict } from '@/lib/model/result';
import type { Status } from '@/lib/model/run';
import type { Outcome } from '@/lib/model/step';
import { cx } from './cx';

type Look = { icon: LucideIcon; word: string; tone: string };

const STATES: Record<Status | Verdict, Look> = {
  failed: { icon: CircleX, word: 'Failed', tone: 'text-bad' },
  errored: { icon: TriangleAlert, word: 'Errored', tone: 'text-bad' },
  passed: { icon: CircleCheck, word: 'Passed', tone: 'text-good' },
  completed: { icon: CircleDot, word: 'Completed', tone: 'text-muted' },
  skipped: { icon: CircleMinus, word: 'Skipped', tone: 'text-muted' },
  unscored: { icon: CircleDashed, word: 'Unscored', tone: 'text-muted' },
  unknown: { icon: CircleDashed, word: 'Unknown', tone: 'text-muted' },
  running: { icon: Loader, word: 'Running', tone: 'text-accent' },
};

export function StatusLabel({ status, detail }: { status: Status | Verdict; detail?: string | null }) {
  const { icon: Icon, word, tone } = STATES[status];
  return (
    <span className={cx('flex items-center gap-1.5 font-medium whitespace-nowrap', tone)}>
      <Icon aria-hidden className="size-3.5 shrink-0" />
      {detail ? `${word} · ${detail}` : word}
    </span>
  );
}

export const OUTCOMES: Record<Outcome, Look & { fill: string }> = {
  ok: { icon: Check, word: 'ran', tone: 'text-muted', fill: 'var(--color-accent-fill)' },
  error: { icon: X, word: 'error', tone: 'text-bad', fill: 'var(--color-bad-fill)' },
  denied: { icon: Ban, word: 'denied', tone: 'text-warn', fill: 'var(--color-warn-fill)' },
  unanswered: { icon: CircleDashed, word: 'no result', tone: 'text-muted', fill: 'var(--color-muted)' },
};

export function OutcomeLabel({ outcome, children }: { outcome: Outcome; children?: React.ReactNode }) {
  const { icon: Icon, word, tone } = OUTCOMES[outcome];
  return (
    <span className={cx('inline-flex shrink-0 items-center gap-1 whitespace-nowrap', tone)}>
      <Icon aria-hidden className="size-3 shrink-0" />
      {children ?? word}
    </span>
  );
}
