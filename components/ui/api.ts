'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useState, useTransition } from 'react';
import { getErrorMessage } from '@/lib/util/errors';
import { RETRY_MS, reach, Unanswered, useConnection, withSignIn } from './connection';

/** Responses come from Spoor's own server, so they are cast to `T` without validation. */
export async function request<T>(address: string, init?: RequestInit): Promise<T> {
  const send = () => reach(fetch(address, init));
  // Most reads are polls, which must not open a dialog.
  const response = await (init?.method ? withSignIn(send) : send());
  const body = await response.json().catch(() => {
    throw new Unanswered('down');
  });
  if (!response.ok) throw new Error(body.error);
  return body;
}

export const put = <T>(address: string, body: unknown): Promise<T> =>
  request(address, { method: 'PUT', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });

/** Loads an address; null loads nothing. Answers to earlier addresses are never shown. It outlasts an outage. */
export function useFetched<T>(address: string | null, delayMs = 0): { data?: T; error?: string } {
  const [answer, setAnswer] = useState<{ address: string; data?: T; error?: string }>();
  useEffect(() => {
    if (address === null) return;
    let isWanted = true;
    const load = async () => {
      try {
        const data = await request<T>(address);
        if (isWanted) setAnswer({ address, data });
      } catch (error) {
        if (!isWanted) return;
        setAnswer({ address, error: getErrorMessage(error) });
        if (error instanceof Unanswered) timer = setTimeout(load, RETRY_MS);
      }
    };
    let timer = setTimeout(load, delayMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [address, delayMs]);
  return answer?.address === address ? answer : {};
}

/** Runs something that changes the store, then shows the page afresh. */
export function useAction(): { run(work: () => Promise<unknown>): void; isBusy: boolean; error: string | null } {
  const router = useRouter();
  const { state } = useConnection();
  const [isRefreshing, startTransition] = useTransition();
  // Not a transition: React would hold it back with any refresh that is waiting for the server.
  const [isWorking, setWorking] = useState(false);
  const [error, setError] = useState<string | null>(null);
  async function run(work: () => Promise<unknown>) {
    setError(null);
    setWorking(true);
    let isAnswered = true;
    await work().catch((fault: unknown) => {
      setError(getErrorMessage(fault));
      isAnswered = !(fault instanceof Unanswered);
    });
    setWorking(false);
    if (isAnswered) startTransition(() => router.refresh());
  }
  return { run, isBusy: isWorking || (isRefreshing && state === 'up'), error };
}
