// The JSON routes, from the operations that declare one.
import { OPERATIONS_BY_NAME, type Operations } from '../operations';
import { signed } from '../operations/inputs';
import { readParameters } from '../operations/parameters';
import { UserError } from '../util/errors';
import { readName } from './name';
import { describeApi, OPENAPI_ROUTE } from './openapi';

const METHODS = ['GET', 'POST', 'PUT', 'DELETE'];

const ROUTES = [...OPERATIONS_BY_NAME].flatMap(([name, { route, input }]) =>
  route ? [{ name, input, pattern: new RegExp(`^${route.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`) }] : [],
);

/** The input is made of the address's parameters, a JSON object as the body, and the path's own parts. */
export async function answerRoute(operations: Operations, request: Request): Promise<unknown> {
  const { pathname, searchParams } = new URL(request.url);
  const line = `${request.method === 'HEAD' ? 'GET' : request.method} ${pathname}`;
  if (line === OPENAPI_ROUTE) return describeApi();
  const route = ROUTES.find(({ pattern }) => pattern.test(line));
  if (!route) {
    const allowed = METHODS.filter((method) => ROUTES.some(({ pattern }) => pattern.test(`${method} ${pathname}`)));
    return allowed.length ? new Response(null, { status: 405, headers: { allow: allowed.join(', ') } }) : null;
  }
  const parts = Object.entries(route.pattern.exec(line)?.groups ?? {});
  const input = {
    ...(route.input.shape.author === signed.shape.author && { author: readName(request.headers) }),
    ...readParameters(route.input, searchParams),
    ...(await readBody(request)),
    ...Object.fromEntries(parts.map(([key, text]) => [key, decodeURIComponent(text)])),
  };
  const answer = await Reflect.get(operations, route.name)(input);
  return answer === undefined ? {} : answer;
}

async function readBody(request: Request): Promise<object> {
  // Public routes take their input from the address alone.
  const text = request.url.includes('/api/ui/') ? await request.text() : '';
  try {
    return JSON.parse(text || '{}');
  } catch {
    throw new UserError('The body is not JSON.');
  }
}
