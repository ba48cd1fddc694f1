import { TriangleAlert } from 'lucide-react';

/** Shows what a form would replace, if that was saved after the form was opened. */
export function SavedMeanwhile({ author, children }: { author?: string; children: string }) {
  return (
    <div role="status" className="flex gap-2 rounded-md bg-warn-soft px-3 py-1.5">
      <TriangleAlert aria-hidden className="mt-[3px] size-3.5 shrink-0 text-warn" />
      <p className="min-w-0 whitespace-pre-wrap wrap-anywhere">
        <span className="font-medium">{author || 'Someone'} saved this while you were writing: </span>
        {children}
      </p>
    </div>
  );
}
