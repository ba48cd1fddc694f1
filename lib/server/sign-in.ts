// The sign-in page. It is plain HTML served ahead of Next, so nothing of the app is sent before sign-in.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { html } from '../features/sharing/report/html';
import { MAX_NAME_LENGTH } from '../model/notes';
import { SIGN_IN_PATH, WRONG_TOKEN } from '../model/session';
import { oneLine } from '../util/text';
import { type AccessTokens, isSameSecret, SESSION_SECONDS, sessionCookieName, signSession } from './access';

const MAX_FORM_LENGTH = 16_384;

const STYLE = `
  :root { color-scheme: light dark; font: 13px/20px system-ui, sans-serif }
  body { margin: 0; min-height: 100dvh; display: grid; place-items: center;
    background: light-dark(#f7f8fa, #121317); color: light-dark(#1a1c22, #e7e9ee) }
  form { display: grid; gap: 8px; box-sizing: border-box; width: min(23rem, 100vw - 32px); padding: 24px; border-radius: 12px;
    background: light-dark(#fff, #181a1f); border: 1px solid light-dark(#e4e6eb, #282b33) }
  h1 { margin: 0; font-size: 17px } p { margin: 0; color: light-dark(#5b6170, #9da3b2) }
  label { margin-top: 8px; font-weight: 500 } [role=alert] { color: light-dark(#c42b32, #ff858a) }
  input, button { font: inherit; height: 32px; box-sizing: border-box; padding: 0 10px; border-radius: 6px }
  input { border: 1px solid light-dark(#c9cdd6, #3f434f); background: none }
  button { margin-top: 8px; border: 0; font-weight: 500; cursor: pointer;
    background: light-dark(#4353d9, #94a0ff); color: light-dark(#fff, #11132a) }`;

const page = (next: string, name: string, wasWrong: boolean) => `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in · Spoor</title><link rel="icon" href="data:,"><style>${STYLE}</style>
<main><form method="post" action="${SIGN_IN_PATH}?next=${encodeURIComponent(next)}">
  <h1>Sign in to Spoor</h1>
  <p>Whoever runs this server has its token.</p>
  <label for="name">Your name</label>
  <input id="name" name="name" value="${html`${name}`.markup}" maxlength="${MAX_NAME_LENGTH}" autocomplete="username"
    aria-describedby="hint" ${wasWrong ? '' : 'autofocus'}>
  <p id="hint">Shown on your notes and verdicts.</p>
  <label for="token">Token</label>
  <input id="token" name="token" type="password" autocomplete="current-password" required ${wasWrong ? 'autofocus' : ''}>
  ${wasWrong ? `<p role="alert">${WRONG_TOKEN}</p>` : ''}
  <button>Sign in</button>
</form></main></html>`;

export async function signIn(request: IncomingMessage, response: ServerResponse, tokens: AccessTokens): Promise<void> {
  const asked = new URLSearchParams(request.url?.split('?')[1]).get('next') ?? '';
  // Only a path of this server: `//host` and `/\host` lead elsewhere.
  const next = /^\/(?![/\\])[!-~]*$/.test(asked) ? asked : '/';
  const isPosted = request.method === 'POST';
  const form = await readForm(request);
  const name = oneLine(form.get('name') ?? '', MAX_NAME_LENGTH);
  if (isPosted && isSameSecret(form.get('token')?.trim() ?? '', tokens.full)) {
    const cookie = writeCookie(
      request,
      signSession(tokens, Date.now() + SESSION_SECONDS * 1000, name),
      SESSION_SECONDS,
    );
    return void response.writeHead(303, { location: next, 'set-cookie': cookie }).end();
  }
  response
    .writeHead(isPosted ? 401 : 200, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' })
    .end(page(next, name, isPosted));
}

export function signOut(request: IncomingMessage, response: ServerResponse): void {
  response.writeHead(200, { 'content-type': 'application/json', 'set-cookie': writeCookie(request, '', 0) }).end('{}');
}

function writeCookie(request: IncomingMessage, session: string, seconds: number): string {
  const secure = request.headers.origin?.startsWith('https:') ? '; Secure' : '';
  return `${sessionCookieName(request)}=${session}; Max-Age=${seconds}; Path=/; HttpOnly; SameSite=Lax${secure}`;
}

async function readForm(request: IncomingMessage): Promise<URLSearchParams> {
  let form = '';
  for await (const chunk of request.setEncoding('utf8')) {
    form += chunk;
    if (form.length > MAX_FORM_LENGTH) return new URLSearchParams();
  }
  return new URLSearchParams(form);
}
