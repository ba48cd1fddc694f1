'use client';

import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Row } from '@/lib/features/runs/conversation/rows';
import { distinct } from '@/lib/util/collections';
import type { ViewProps } from '../view-props';

const FOLDED_PX = 28;
const MESSAGE_PX = 96;
const UNLOADED_PX = 1000;
/** Room above a step that is scrolled to, for what led up to it. */
const LEAD_IN_PX = 96;

/** Draws only the rows near the screen, and keeps the scroll, the selection and the timeline in step. */
export function useScroll(rows: Row[], { isWhole, selected, visit, onPass, onScreen }: ViewProps) {
  const scroller = useRef<HTMLElement>(null);
  const indexes = useMemo(() => new Map(rows.map(({ step }, index) => [step.id, index])), [rows]);
  const at = indexes.get(selected.id) ?? 0;
  // The row that has the focus, or an open dialog, stays drawn wherever the list scrolls.
  const [focused, setFocused] = useState(selected.id);
  const held = indexes.get(focused) ?? at;
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.step.id ?? index, [rows]),
    estimateSize: (index) => (rows[index]?.isMessage ? MESSAGE_PX : FOLDED_PX),
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        distinct([...defaultRangeExtractor(range), at, held]).sort((a, b) => a - b),
      [at, held],
    ),
    overscan: 4,
    paddingStart: 8,
    // Stands in for the steps that are still to load, so that the last loaded one can scroll to the top.
    paddingEnd: isWhole ? 0 : UNLOADED_PX,
    scrollPaddingStart: LEAD_IN_PX,
    scrollPaddingEnd: 2 * FOLDED_PX,
    // This keeps the reader's place when rows arrive above it. The threshold stops it from also following the end.
    anchorTo: 'end',
    scrollEndThreshold: -Infinity,
  });
  const isOnScreen = (index: number) => list.range && list.range.startIndex <= index && index <= list.range.endIndex;
  // Text arrives after its row is drawn. The selected step stays put meanwhile, or else the top of the screen does.
  list.shouldAdjustScrollPositionOnItemSizeChange = ({ index, start }) =>
    isOnScreen(at) ? index < at : start < (list.scrollOffset ?? 0);

  /** The reader has scrolled since the page last did. */
  const isReading = useRef(false);
  const [arrivedFor, setArrivedFor] = useState<number | null>(null);
  const hasOpened = useRef(false);
  const arrive = useEffectEvent(() => {
    isReading.current = false;
    list.scrollToIndex(at, { align: 'start', onSettled: () => setArrivedFor(visit) });
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a step that is asked for may load after the asking
  useLayoutEffect(() => {
    if (visit !== null || !hasOpened.current) arrive();
    hasOpened.current = true;
  }, [visit, selected.id]);

  const items = list.getVirtualItems();
  const { startIndex = 0, endIndex = -1 } = list.range ?? {};
  useEffect(
    () => onScreen(rows.slice(startIndex, endIndex + 1).map(({ step }) => step.number)),
    [onScreen, rows, startIndex, endIndex],
  );
  useEffect(() => () => onScreen(null), [onScreen]);

  const follow = useEffectEvent(() => {
    const top = items.find(({ index, start }) => isOnScreen(index) && start >= (list.scrollOffset ?? 0));
    const row = rows[top?.index ?? startIndex];
    if (isReading.current && row && !isOnScreen(at)) onPass(row.step.number);
  });
  useEffect(() => {
    if (!list.isScrolling) follow();
  }, [list.isScrolling]);

  return {
    scroller,
    list,
    items,
    at,
    /** The visit, once the list has come to rest on its step. */
    restedVisit: arrivedFor === visit ? visit : null,
    setFocused,
    startReading() {
      isReading.current = true;
    },
    /** Selects a row without opening it, and scrolls only as far as needed. */
    moveTo(index: number) {
      const row = rows[index];
      if (!row) return;
      isReading.current = false;
      onPass(row.step.number);
      list.scrollToIndex(index);
      scroller.current?.focus({ preventScroll: true });
    },
  };
}
