// Every link into the app is built here. The URL holds the whole view.
import { narrow } from '../../lib/filter/edit';

export type Query = Record<string, string | number | null | undefined>;

/** `base` is laid under `query`; an empty value removes its parameter. */
export function url(path: string, query: Query = {}, base = ''): string {
  const search = new URLSearchParams(base);
  for (const [name, value] of Object.entries(query)) {
    if (value === null || value === undefined || value === '') search.delete(name);
    else search.set(name, String(value));
  }
  // Colons and commas are legal in a query, and a filter is easier to read with them left alone.
  const text = search.toString().replaceAll('%3A', ':').replaceAll('%2C', ',');
  return text ? `${path}?${text}` : path;
}

export const runsUrl = (filter: string, ...terms: string[]): string =>
  url('/runs', { filter: narrow(filter, ...terms) });

export const resultsUrl = (filter: string, ...terms: string[]): string =>
  url('/results', { filter: narrow(filter, ...terms) });

/** A browser resolves `.` and `..` in a path, escaped or not, so such a name gets a `~` before it. */
const toSegment = (name: string): string => encodeURIComponent(name.replace(/^~*\.\.?$/, '~$&'));

export const fromSegment = (segment: string): string => decodeURIComponent(segment).replace(/^~(?=~*\.\.?$)/, '');

export const runUrl = (id: string, query: Query = {}): string => url(`/runs/${encodeURIComponent(id)}`, query);

export const suiteUrl = (suite: string, query: Query = {}): string => url(`/benchmarks/${toSegment(suite)}`, query);

/** A new filter or order starts from the first page. */
export const FIRST_PAGE: Query = { after: null, before: null, offset: null };
