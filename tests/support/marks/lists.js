// The list that an address shows, fetched and not drawn.
import { parseCallsQuery, toCallsRequest } from '../../../components/permissions/calls-request';
import { fromSegment, url } from '../../../components/ui/urls';
import { narrow, term } from '../../../lib/filter/edit';
import { getOrAdd } from '../../../lib/util/collections';

const SUITE_RESULTS = /^\/benchmarks\/([^/]+)\/results$/;

export const isList = ({ pathname, searchParams }) =>
  ['/runs', '/results', '/usage/runs'].includes(pathname) || SUITE_RESULTS.test(pathname) || searchParams.has('calls');

export const keyResult = ({ suite, case: name, model, variant, batch, trial }) =>
  JSON.stringify([suite, name, model, variant ?? '', batch, Number(trial)]);

export function createLists(base) {
  const answers = new Map();
  const get = (path, query) =>
    getOrAdd(answers, url(path, query), async () => {
      const response = await fetch(base + url(path, query));
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    });
  async function getResults(filter, latest) {
    const [header, ...rows] = await get('/api/ui/tables/results', { filter, latest });
    return rows.map((cells) => {
      const row = Object.fromEntries(header.map((name, index) => [name.toLowerCase(), cells[index] || null]));
      return { ...row, id: keyResult(row), costUsd: row['cost (usd)'] && Number(row['cost (usd)']) };
    });
  }
  /** `total` is the count in the page's first sentence. A list of runs also links to the results that have none. */
  return async function open({ pathname, searchParams: search }, policy = 'recorded') {
    const filter = search.get('filter') ?? '';
    if (search.has('calls')) {
      const { path, query } = toCallsRequest(parseCallsQuery(search.get('calls')), search, policy);
      const { calls, runs } = await get(path, { ...query, limit: 0 });
      return { total: calls ?? runs, calls, runs };
    }
    if (pathname === '/usage/runs') {
      const { total, costUsd, withoutRun } = await get('/api/v1/cost/runs', {
        ...Object.fromEntries(search),
        limit: 0,
      });
      return { total, costUsd: costUsd + (withoutRun?.costUsd ?? 0) };
    }
    if (pathname === '/runs') {
      const getRuns = (limit) => get('/api/v1/runs', { filter, limit });
      const listAll = async () => [...(await getRuns(100_000)).runs, ...(await getResults(narrow(filter, '-has:run')))];
      return { total: (await getRuns(0)).total, listAll };
    }
    const [, suite] = SUITE_RESULTS.exec(pathname) ?? [];
    const items = await (suite
      ? getResults(narrow(filter, term('suite', fromSegment(suite)), search.get('show') ?? ''), 1)
      : getResults(filter));
    return { total: items.length, listAll: () => items };
  };
}
