import { Check, Eye, type LucideIcon, Minus, Sparkle, TrendingUp, Undo2 } from 'lucide-react';
import { formatCount } from '@/lib/display/numbers';
import type { FailureGroup, GroupChange, Trend } from '@/lib/model/failures';
import { cx } from '../ui/cx';

const TRENDS: Record<Trend, { icon: LucideIcon; word: string; tone: string }> = {
  new: { icon: Sparkle, word: 'New', tone: 'bg-bad-soft text-bad' },
  growing: { icon: TrendingUp, word: 'Growing', tone: 'bg-warn-soft text-warn' },
  steady: { icon: Minus, word: 'Steady', tone: 'text-muted' },
  gone: { icon: Check, word: 'Gone', tone: 'bg-good-soft text-good' },
};

function Mark({ icon: Icon, word, tone, title }: (typeof TRENDS)[Trend] & { title?: string }) {
  return (
    <span
      title={title}
      className={cx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded-full px-2 text-xs font-medium whitespace-nowrap',
        tone,
      )}
    >
      <Icon aria-hidden className="size-3" />
      {word}
    </span>
  );
}

export const describeChange = ({ latest, previous }: GroupChange): string =>
  `${formatCount(latest)} in the latest batch, ${formatCount(previous)} in the one before`;

export function TrendMark({ change }: { change: GroupChange | null }) {
  return change && <Mark {...TRENDS[change.trend]} title={describeChange(change)} />;
}

export function StateMark({ group: { state, isBack } }: { group: FailureGroup }) {
  if (isBack) return <Mark icon={Undo2} word="Back after a fix" tone="bg-bad-soft text-bad" />;
  if (state === 'open') return null;
  return (
    <Mark
      icon={state === 'known' ? Eye : Check}
      word={state === 'known' ? 'Known' : 'Fixed'}
      tone="border text-muted"
    />
  );
}
