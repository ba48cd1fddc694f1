import type { IncomingMessage, ServerResponse } from 'node:http';
import { SIGN_IN_PATH, SIGN_OUT_PATH } from '../model/session';
import { type AccessTokens, checkAccess, findSession } from './access';
import { UPLOAD_ONLY_HEADER } from './backend';
import { findRefusalReason } from './guard';
import { NAME_HEADER } from './name';
import { signIn, signOut } from './sign-in';

/** True if the request may go on to the app. Otherwise it has been answered. */
export async function admit(
  request: IncomingMessage,
  response: ServerResponse,
  tokens: AccessTokens | null,
): Promise<boolean> {
  const refuse = (status: number, error: string) => {
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
    return false;
  };
  const refused = findRefusalReason(request.headers, { anyHost: tokens !== null });
  if (refused) return refuse(403, refused);
  if (!tokens) return true;
  const address = request.url ?? '/';
  const [path] = address.split('?');
  if (path === SIGN_IN_PATH) {
    await signIn(request, response, tokens);
    return false;
  }
  if (path === SIGN_OUT_PATH && request.method === 'POST') {
    signOut(request, response);
    return false;
  }
  const name = findSession(request, tokens)?.name;
  if (name) request.headers[NAME_HEADER] = encodeURIComponent(name);
  const access = checkAccess(request, tokens);
  if (access === 'uploading') request.headers[UPLOAD_ONLY_HEADER] = 'true';
  if (access === 'granted' || access === 'uploading') return true;
  if (access === 'upload-only') return refuse(403, 'This token can only upload.');
  if (request.method === 'GET' && request.headers.accept?.includes('text/html')) {
    response.writeHead(303, { location: `${SIGN_IN_PATH}?next=${encodeURIComponent(address)}` }).end();
    return false;
  }
  response.setHeader('www-authenticate', 'Bearer');
  return refuse(401, 'This server needs its token: sign in, or send it as "Authorization: Bearer TOKEN".');
}
