import { CircleCheck } from 'lucide-react';
import { redirect } from 'next/navigation';
import { queueUrl } from '@/components/failures/links';
import { ResultScreen } from '@/components/failures/review/result-screen';
import { ReviewFrame } from '@/components/failures/review/review-frame';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/states';
import { url } from '@/components/ui/urls';
import { spoor } from '@/lib/server/backend';
import { withBatchNames } from '../../_lib/batch-names';
import { screen } from '../../_lib/screen';

export const metadata = { title: 'Review' };

/** Starts a review, of the largest group if none is named. A run is shown on its own page, and any other result here. */
export default screen(
  'Step through a group of failures, and confirm or correct each cause.',
  async ({ params, scope }) => {
    const id = params.text('id');
    const group = params.text('group') ?? (await spoor().groupFailures(scope)).groups[0]?.id ?? '';
    const queue = await spoor().getReviewQueue({ ...scope, group, id });
    const { current } = queue;
    // The address must name the failure, or a colleague's review would put another in its place.
    if (current && current.id !== id) redirect(queueUrl(group, scope.filter, current));
    if (current?.isRun) redirect(queueUrl(group, scope.filter, current));
    const result = current && (await spoor().getResultExample(current));
    return withBatchNames(
      result ? [result] : [],
      <ReviewFrame key={id} queue={queue.total > 0 || result ? queue : null}>
        {result ? (
          <ResultScreen result={result} />
        ) : (
          <Notice
            icon={CircleCheck}
            title={queue.total ? 'This result no longer fails' : 'No failure to review'}
            action={<ButtonLink href={url('/failures', { filter: scope.filter })}>Go to Failures</ButtonLink>}
          >
            {queue.total ? 'Its verdict was changed, or it was deleted.' : 'The filter has no failure in that group.'}
          </Notice>
        )}
      </ReviewFrame>,
    );
  },
);
