import { Gavel } from 'lucide-react';
import type { RunDetail } from '@/lib/features/runs/types';

/** Who overruled the grader, and why. A failed run's cause may say that already. */
export function OwnVerdict({ run: { hasOwnVerdict, grades, diagnosis } }: { run: RunDetail }) {
  const [own] = grades;
  if (!hasOwnVerdict || !own?.reason || diagnosis?.sentence.includes(own.reason)) return null;
  return (
    <div data-testid="own-verdict" className="flex gap-2 rounded-md border bg-panel px-3 py-1.5">
      <Gavel aria-hidden className="mt-[3px] size-3.5 shrink-0 text-muted" />
      <p title={own.reason} className="line-clamp-4 min-w-0 wrap-anywhere">
        <span className="font-medium">
          {own.author ?? 'A person'} {own.verdict} it:{' '}
        </span>
        {own.reason}
      </p>
    </div>
  );
}
