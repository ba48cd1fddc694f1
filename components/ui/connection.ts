'use client';

// Whether the server answers this page, as the latest request found it.
import { useSyncExternalStore } from 'react';

interface Connection {
  state: 'up' | 'down' | 'signed-out';
  /** Set while the user is being asked to sign in. It takes whether they did. */
  answerSignIn: ((isSignedIn: boolean) => void) | null;
}

const AT_FIRST: Connection = { state: 'up', answerSignIn: null };
let connection = AT_FIRST;
const listeners = new Set<() => void>();

function update(change: Partial<Connection>): void {
  connection = { ...connection, ...change };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useConnection = (): Connection =>
  useSyncExternalStore(
    subscribe,
    () => connection,
    () => AT_FIRST,
  );

export const RETRY_MS = 1000;

const WHY_UNANSWERED = {
  down: "Spoor can't be reached. Try again when it is back.",
  'signed-out': 'Your session has ended. Sign in, then try again.',
};

/** The request was not acted on, as far as the page can tell, so it is worth sending again. */
export class Unanswered extends Error {
  constructor(readonly state: keyof typeof WHY_UNANSWERED) {
    super(WHY_UNANSWERED[state]);
  }
}

/** A proxy answers for a stopped server with a page of its own, while Spoor's errors are JSON. */
export function readState(status: number, type: string | null): Connection['state'] {
  if (status === 401) return 'signed-out';
  return [0, 502, 503, 504].includes(status) && !type?.includes('json') ? 'down' : 'up';
}

/** Throws `Unanswered` unless the response is the app's own. */
export async function reach(sending: Promise<Response>): Promise<Response> {
  const response = await sending.catch(() => Response.error());
  const state = readState(response.status, response.headers.get('content-type'));
  if (state !== connection.state) update({ state });
  if (state !== 'up') throw new Unanswered(state);
  return response;
}

/** Opens the sign-in dialog, and tells whether the user signed in. */
export const askSignIn = (): Promise<boolean> =>
  new Promise((resolve) => {
    const earlier = connection.answerSignIn;
    update({
      answerSignIn(isSignedIn) {
        update({ answerSignIn: null, ...(isSignedIn && { state: 'up' }) });
        earlier?.(isSignedIn);
        resolve(isSignedIn);
      },
    });
  });

/** If the session has ended, has the user sign in, and sends again. */
export const withSignIn = <T>(send: () => Promise<T>): Promise<T> =>
  send().catch(async (error: unknown) => {
    if (error instanceof Unanswered && error.state === 'signed-out' && (await askSignIn())) return send();
    throw error;
  });
