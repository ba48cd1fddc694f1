import { sumProgress, withoutGroups } from '@/lib/features/failures/review/progress';
import { formatProgress } from '@/lib/features/failures/review/words';
import type { GroupOrKind } from '@/lib/features/failures/types';
import { narrow } from '@/lib/filter/edit';
import { ButtonLink } from '../../ui/button';
import { queueUrl, toId, toTerm } from '../links';
import { Members } from '../members';

/** How far a group's review has come, and the way into it. */
export function ReviewProgress({ of, filter }: { of: GroupOrKind; filter: string }) {
  const progress = sumProgress(of);
  const own = narrow(filter, toTerm(of));
  const parts = of.review && [
    { name: 'Confirmed', count: of.review.confirmed, filter: narrow(own, 'review:confirmed') },
    { name: 'id' in of ? 'Moved in' : 'Moved', count: of.review.movedIn, filter: narrow(own, 'review:moved') },
    { name: 'Moved out', count: of.review.movedOut, filter: narrow(withoutGroups(filter), `moved_from:${toId(of)}`) },
  ];
  const action = progress.reviewed === 0 ? 'Review' : progress.reviewed < progress.total ? 'Continue' : 'Look again';
  return (
    <div className="flex items-start gap-3 border-b px-4 py-2">
      <div className="min-w-0 flex-1 py-1">
        <p data-testid="progress" className="tabular-nums">
          {formatProgress(progress)}
        </p>
        <ul className="flex flex-wrap gap-x-3 text-xs text-muted">
          {parts
            ?.filter(({ count }) => count.count > 0)
            .map((part) => (
              <li key={part.name}>
                {part.name}: <Members of={part.count} filter={part.filter} />
              </li>
            ))}
        </ul>
      </div>
      <ButtonLink href={queueUrl(toId(of), filter)}>{action}</ButtonLink>
    </div>
  );
}
