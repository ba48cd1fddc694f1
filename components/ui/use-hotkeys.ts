'use client';

import { useEffect, useEffectEvent } from 'react';

/** Single keys, by `KeyboardEvent.key`. They are off while the user types, or has a dialog or menu open. */
export function useHotkeys(actions: Record<string, () => void>, { repeats = true } = {}): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target instanceof Element ? event.target : document.body;
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey || !Object.hasOwn(actions, event.key))
      return;
    if (target.closest('input, textarea, select, [role=dialog], [role=menu]')) return;
    event.preventDefault();
    if (repeats || !event.repeat) actions[event.key]?.();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, []);
}
