import type { QueueItem } from '@/lib/features/failures/review/types';
import type { FailureCount, GroupOrKind } from '@/lib/features/failures/types';
import { CAUSE_KINDS } from '@/lib/model/cause';
import { type Query, resultsUrl, runsUrl, runUrl, url } from '../ui/urls';

export const groupUrl = (id: string, filter: string): string => url('/failures', { filter, group: id });

export const toChoice = (of: GroupOrKind): Query => ('id' in of ? { group: of.id } : { kind: of.kind });

export const choiceUrl = (of: GroupOrKind, filter: string): string => url('/failures', { filter, ...toChoice(of) });

export const toId = (of: GroupOrKind): string => ('id' in of ? of.id : of.kind);

/** A failure within the review of a group or a kind. Without one, the first that nobody has reviewed. */
export const queueUrl = (group: string, filter: string, item?: QueueItem, kept: Query = {}): string =>
  item?.isRun
    ? runUrl(item.id, { review: group, filter, ...kept })
    : url('/failures/review', { group, id: item?.id, filter, ...kept });

export const reviewedUrl = (group: string, filter: string): string =>
  url('/failures', { filter, [Object.hasOwn(CAUSE_KINDS, group) ? 'kind' : 'group']: group });

export const toTerm = (of: GroupOrKind): string => ('id' in of ? `group:${of.id}` : `kind:${of.kind}`);

/** The runs, or the results where some failures have no run. */
export const listUrl = ({ count, runCount }: FailureCount, filter: string, ...terms: string[]): string =>
  (runCount === count ? runsUrl : resultsUrl)(filter, ...terms);

/** No one list holds both runs and results with no run, so a mix opens its pane, which links to each. */
export const membersUrl = (of: GroupOrKind, filter: string): string =>
  of.runCount > 0 && of.runCount < of.count ? choiceUrl(of, filter) : listUrl(of, filter, toTerm(of));

export const passesUrl = (id: string, filter: string): string => runsUrl(filter, `sign:${id} status:passed`);

export const recurringUrl = (id: string, filter: string): string =>
  runsUrl(filter, `sign:${id} -verdict:passed,failed,errored,skipped`);
