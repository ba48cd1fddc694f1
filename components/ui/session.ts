'use client';

import { createContext } from 'react';
import { type Session, SIGN_IN_PATH, SIGN_OUT_PATH } from '@/lib/model/session';
import { request } from './api';
import { forgetAll } from './stored';

/** Null on a server that asks for no token. */
export const SessionContext = createContext<Session | null>(null);

/** The next person at this browser must not find the drafts. A failure shows in the connection notice. */
export async function signOut(): Promise<void> {
  if (!(await request(SIGN_OUT_PATH, { method: 'POST' }).catch(() => null))) return;
  forgetAll();
  location.assign(SIGN_IN_PATH);
}
