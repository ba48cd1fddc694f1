// The name that a request's notes and verdicts carry. It tells colleagues apart, and proves nothing.
import querystring from 'node:querystring';

/** Programs send it. For a browser, the server sets it from the session. */
export const NAME_HEADER = 'x-spoor-name';

/** A header is read as Latin-1, while programs send UTF-8, bare or percent-encoded. */
export const readName = (headers: Pick<Headers, 'get'>): string =>
  querystring.unescape(Buffer.from(headers.get(NAME_HEADER) ?? '', 'latin1').toString()).trim();
