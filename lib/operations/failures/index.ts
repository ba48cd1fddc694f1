import { z } from 'zod';
import { GROUP_STATES, NAMED_FAULTS } from '../../model/cause';
import { countSuccessors } from '../../store/read/failure-labels';
import { buildSelection } from '../../store/selection';
import { byId, scope, signed } from '../inputs';
import { operation, SCAN, WRITE } from '../operation';
import * as examples from './examples';
import * as groups from './groups';
import * as labels from './labels';
import * as review from './review';
import * as queue from './review-queue';

export const reportFailures = operation({
  summary: 'failed runs, grouped by cause',
  route: 'GET /api/v1/failures',
  input: scope,
  ...SCAN,
  run: groups.reportFailures,
});

export const groupFailures = operation({
  summary: 'the figures of each kind and group of failures, the largest first',
  input: scope,
  ...SCAN,
  run: groups.groupFailures,
});

export const getFailureGroup = operation({
  summary: 'the cases, wordings and one example of a group or a kind',
  input: scope.extend({ ...byId.shape, position: z.int().min(0).default(0) }),
  ...SCAN,
  run: examples.getFailureGroup,
});

export const listSuccessors = operation({
  summary: 'the other groups that now hold failures of a group, the largest first',
  input: scope.extend(byId.shape),
  ...SCAN,
  run: (db, query) => countSuccessors(db, buildSelection(db, query), query.id),
});

export const listRecurringErrors = operation({
  summary: 'tool errors and denials that occur more than once in runs with no verdict',
  input: scope,
  ...SCAN,
  run: groups.listRecurringErrors,
});

export const findSuspects = operation({
  summary: 'cases that may be at fault themselves, and passes that may not be earned',
  input: scope,
  ...SCAN,
  run: groups.findSuspects,
});

export const getExample = operation({
  summary: 'a run at one of its steps',
  input: byId.extend({ step: z.string().nullable() }),
  lane: 'quick',
  cache: 'until-change',
  run: examples.getExample,
});

export const labelGroup = operation({
  summary: "change a group's name or state; an empty name gives it its own title back",
  route: 'POST /api/ui/groups/{id}',
  input: byId.extend({ name: z.string().optional(), state: z.enum(GROUP_STATES).optional() }),
  lane: 'write',
  cache: 'none',
  run: labels.labelGroup,
});

export const getReviewQueue = operation({
  summary: "a failure's place in the review of a group or a kind, and how many are done",
  input: scope.extend({ group: z.string(), id: z.string().optional() }),
  ...SCAN,
  run: queue.getReviewQueue,
});

export const getResultExample = operation({
  summary: 'a failed result that has no run, with its checks and its answer',
  input: byId,
  lane: 'quick',
  cache: 'until-change',
  run: examples.getResultExample,
});

export const listMoveTargets = operation({
  summary: 'the groups that a failure can be moved to',
  route: 'GET /api/ui/failures/{id}/targets',
  input: byId.extend({ typed: z.string().default('') }),
  ...SCAN,
  run: queue.listMoveTargets,
});

export const reviewFailure = operation({
  summary: "confirm a failure's cause, or move it to another group or to a new one with a name",
  route: 'PUT /api/ui/failures/{id}/review',
  input: byId.extend({
    group: z.string().optional(),
    name: z.string().max(200).optional(),
    fault: z.enum(NAMED_FAULTS).default('agent'),
    ...signed.shape,
  }),
  ...WRITE,
  run: review.reviewFailure,
});

export const undoReview = operation({
  summary: "take back a failure's latest review",
  route: 'DELETE /api/ui/failures/{id}/review',
  input: byId.extend({ at: z.int().optional() }),
  ...WRITE,
  run: review.undoReview,
});
