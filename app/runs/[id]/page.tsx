import { notFound } from 'next/navigation';
import { ReviewFrame } from '@/components/failures/review/review-frame';
import { RunScreen } from '@/components/run/run-screen';
import { readInput, spoor } from '@/lib/server/backend';
import { withBatchNames } from '../../_lib/batch-names';
import { screen } from '../../_lib/screen';

export const metadata = { title: 'Run' };

/** In a review, the bar steps through the group instead. */
const NO_NEIGHBOURS = { position: null, total: 0, previous: null, next: null };

export default screen<{ id: string }>(
  'That run is not here: nothing has been imported yet.',
  async ({ params, scope, path }) => {
    const run = await spoor().openRun({ id: decodeURIComponent(path.id), step: params.text('step') });
    if (!run) notFound();
    const group = params.text('review');
    const queue = group ? await spoor().getReviewQueue({ ...scope, group, id: run.id }) : null;
    const order = readInput('findNeighbours', params.search);
    const neighbours = queue ? NO_NEIGHBOURS : await spoor().findNeighbours({ ...order, ...scope, id: run.id });
    return withBatchNames(
      run.suite ? [run] : [],
      <ReviewFrame key={run.id} queue={queue}>
        <RunScreen opening={run} neighbours={neighbours} />
      </ReviewFrame>,
    );
  },
);
