'use client';

// What is typed into a form is kept in the browser until it is saved or cancelled.
import { type ChangeEvent, useEffect, useEffectEvent, useState } from 'react';
import { recall, remember } from './stored';

/** Holds the key of the draft that is being typed. A page that is unloaded runs no clean-up, so it stays set. */
const TYPING = 'typing';
const OF_TAB = 'sessionStorage';

export interface Draft<Name extends string = string> {
  values: Record<Name, string>;
  /** The form opened with text from an earlier try. */
  isRestored: boolean;
  set(name: Name, value: string): void;
  /** The props of a text field. */
  bind(name: Name): { name: string; value: string; onChange(event: ChangeEvent<{ value: string }>): void };
  discard(): void;
}

/** `key` names the form and what it is about. Call it in a component that is mounted only while the form is open. */
export function useDraft<Name extends string>(key: string, initial: Record<Name, string>): Draft<Name> {
  const [kept] = useState(() => Object.entries(recall(key) ?? {}).filter(([, value]) => typeof value === 'string'));
  const [typed, setTyped] = useState(Object.fromEntries(kept));
  // Until something is typed, the form follows what is stored.
  const values: Record<Name, string> = { ...initial, ...typed };
  useEffect(() => {
    remember(TYPING, key, OF_TAB);
    return () => remember(TYPING, null, OF_TAB);
  }, [key]);
  function set(name: Name, value: string) {
    const next = { ...values, [name]: value };
    setTyped(next);
    remember(key, next);
  }
  return {
    values,
    isRestored: kept.length > 0,
    set,
    bind: (name) => ({ name, value: values[name], onChange: ({ target }) => set(name, target.value) }),
    discard: () => remember(key, null),
  };
}

/** Calls `open` if the page was reloaded while the draft with this key was being typed. */
export function useReopening(key: string, open: () => void): void {
  const reopen = useEffectEvent(open);
  useEffect(() => {
    if (recall(TYPING, OF_TAB) !== key || !recall(key)) return;
    // A page may have two buttons for one form.
    remember(TYPING, null, OF_TAB);
    reopen();
  }, [key]);
}
