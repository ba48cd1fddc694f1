'use client';

import { useEffect, useEffectEvent, useState } from 'react';
import { keepLeftBehind, type LeftBehind, listPaths, takeLeftBehind, withoutPaths } from './left-behind';
import type { UploadJob } from './upload';

/** Warns before the page is left with uploads unfinished, and gives the files of an earlier page that was left anyway. */
export function useLeftBehind(listUnfinished: () => UploadJob[]) {
  const [leftBehind, setLeftBehind] = useState<LeftBehind | null>(null);
  const warn = useEffectEvent((event: Event) => {
    if (listUnfinished().length) event.preventDefault();
  });
  const keep = useEffectEvent(() => keepLeftBehind(listPaths(listUnfinished()), leftBehind));
  useEffect(() => {
    const taken = takeLeftBehind();
    if (taken) setLeftBehind(taken);
    const listening = new AbortController();
    window.addEventListener('beforeunload', warn, listening);
    window.addEventListener('pagehide', keep, listening);
    return () => listening.abort();
  }, []);
  return {
    leftBehind,
    /** With no jobs, forgets them all. */
    forget: (jobs?: UploadJob[]) => setLeftBehind((left) => (jobs ? withoutPaths(left, listPaths(jobs)) : null)),
  };
}
