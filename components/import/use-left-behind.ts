'use client';

import { useEffect, useRef, useState } from 'react';
import { keepLeftBehind, type LeftBehind, listPaths, takeLeftBehind, withoutPaths } from './left-behind';
import type { UploadJob } from './upload';

/** Warns before the page is left with uploads unfinished, and gives the files of an earlier page that was left anyway. */
export function useLeftBehind(listUnfinished: () => UploadJob[]) {
  const [leftBehind, setLeftBehind] = useState<LeftBehind | null>(null);
  // Next may leave the page in the middle of a render, where React forbids a call to an effect event.
  const latest = useRef({ listUnfinished, leftBehind });
  useEffect(() => {
    latest.current = { listUnfinished, leftBehind };
  });
  useEffect(() => {
    const taken = takeLeftBehind();
    if (taken) setLeftBehind(taken);
    const warn = (event: Event) => latest.current.listUnfinished().length > 0 && event.preventDefault();
    const keep = () => keepLeftBehind(listPaths(latest.current.listUnfinished()), latest.current.leftBehind);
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
