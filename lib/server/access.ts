// Access control for a server that requires a token.
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Session } from '../model/session';
import { UserError } from '../util/errors';
import { isLoopback } from './guard';

export interface AccessTokens {
  full: string;
  upload: string | null;
}

const MIN_TOKEN_LENGTH = 16;
const UPLOAD_PATHS = ['/api/v1/import', '/v1/traces', '/v1/logs', '/v1/metrics'];
export const SESSION_SECONDS = 30 * 86_400;

/** Null means that no token is required, which is allowed only on loopback. */
export function parseAccessTokens(
  host: string,
  full: string | undefined,
  upload: string | undefined,
): AccessTokens | null {
  const advice = 'Set SPOOR_TOKEN or --token to a long random text, such as the output of `openssl rand -hex 24`.';
  if (!full && !isLoopback(host)) throw new UserError(`--host ${host}: beyond loopback Spoor needs a token. ${advice}`);
  if (!full && upload) throw new UserError(`An upload token protects nothing without the main one. ${advice}`);
  if (!full) return null;
  if ([full, upload || full].some((token) => token.length < MIN_TOKEN_LENGTH || !/^[!-~]+$/.test(token)))
    throw new UserError(`A token must have at least ${MIN_TOKEN_LENGTH} characters, all ASCII and none a space.`);
  if (upload === full) throw new UserError('The upload token must differ from the main one.');
  return { full, upload: upload || null };
}

const sha256 = (text: string): Buffer => createHash('sha256').update(text).digest();

export const isSameSecret = (given: string, wanted: string): boolean => timingSafeEqual(sha256(given), sha256(wanted));

/** Browsers share cookies between the ports of a host, so each server's has a name of its own. */
export const sessionCookieName = ({ socket }: IncomingMessage): string => `spoor-session-${socket.localPort}`;

/**
 * A signed expiry and name, not the token: it holds across restarts, and lapses when the token is changed. With no name
 * it is what earlier releases wrote.
 */
export function signSession({ full }: AccessTokens, expiry: number, name: string): string {
  const stated = name ? `${expiry}.${Buffer.from(name).toString('base64url')}` : String(expiry);
  return `${stated}.${createHmac('sha256', full).update(`session ${stated}`).digest('base64url')}`;
}

export function findSession(request: IncomingMessage, tokens: AccessTokens): Session | null {
  const prefix = `${sessionCookieName(request)}=`;
  const session =
    request.headers.cookie
      ?.split(/; */)
      .find((pair) => pair.startsWith(prefix))
      ?.slice(prefix.length) ?? '';
  const [expiry, encoded = ''] = session.split('.').slice(0, -1);
  const name = Buffer.from(encoded, 'base64url').toString();
  return Number(expiry) > Date.now() && isSameSecret(session, signSession(tokens, Number(expiry), name))
    ? { name }
    : null;
}

export function checkAccess(
  request: IncomingMessage,
  tokens: AccessTokens,
): 'granted' | 'uploading' | 'upload-only' | 'none' {
  const bearer = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
  if (isSameSecret(bearer, tokens.full) || findSession(request, tokens)) return 'granted';
  if (tokens.upload === null || !isSameSecret(bearer, tokens.upload)) return 'none';
  // The path as it was sent, so that no spelling which Next would resolve to another route gets through.
  const [path = ''] = request.url?.split('?') ?? [];
  return request.method === 'POST' && UPLOAD_PATHS.includes(path) ? 'uploading' : 'upload-only';
}
