import type { FailureGroup } from '@/lib/model/failures';
import { resultsUrl, runsUrl, url } from '../ui/urls';

export const groupUrl = (id: string, filter: string): string => url('/failures', { filter, group: id });

/** The list of a group's failures: its runs, or its results where some have no run. */
export const membersUrl = ({ id, count, runCount }: FailureGroup, filter: string, ...terms: string[]): string =>
  (runCount === count ? runsUrl : resultsUrl)(filter, `cause:${id}`, ...terms);

export const recurringUrl = (id: string, filter: string): string =>
  runsUrl(filter, `sign:${id} -verdict:passed,failed,errored,skipped`);
