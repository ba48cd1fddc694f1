import type { RunDetail } from '@/lib/features/runs/types';
import { ENDING_WORDS } from '@/lib/features/words';
import { Grades } from '../grades';

/** Closes the conversation with how the run ended, and its grades. */
export function RunEnding({ run: { ending, grades, costUsd } }: { run: RunDetail }) {
  const isPlain = ending === 'completed' || ending === 'unknown';
  return (
    <footer className="mx-auto flex max-w-[62rem] flex-col gap-3 px-3 pt-4 pb-10 @2xl:pr-32 @2xl:pl-32">
      <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
        {ending === 'running'
          ? 'Still running'
          : isPlain
            ? 'End of the run'
            : `End of the run: ${ENDING_WORDS[ending]}`}
      </p>
      {grades.length > 0 && (
        <section aria-label="Grades" className="rounded-md border bg-panel px-3 py-2">
          <Grades grades={grades} costUsd={costUsd} said="" />
        </section>
      )}
    </footer>
  );
}
