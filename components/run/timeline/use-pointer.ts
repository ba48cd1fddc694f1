'use client';

import { type PointerEvent, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Span } from '@/lib/features/runs/timeline/axis';
import { windowAround } from '@/lib/features/runs/timeline/layout';

const MIN_DRAG_PX = 5;
const NARROW_PX = 520;
/** The room for the lanes' names. */
const INSETS = { narrow: 68, wide: 148 };

export interface Point {
  x: number;
  clientY: number;
  /** The lane under the pointer, and how far down in it. */
  lane: { index: number; y: number } | null;
}

/** Drag to zoom, click to choose, pinch or Ctrl-wheel to zoom and a sideways wheel to pan. The plot starts `inset` from the left. */
export function usePointer({
  view,
  onView,
  onClick,
}: {
  view: Span;
  onView(view: Span): void;
  onClick(point: Point): void;
}) {
  const element = useRef<HTMLDivElement>(null);
  const [outer, setOuter] = useState(0);
  const inset = outer > 0 && outer < NARROW_PX ? INSETS.narrow : INSETS.wide;
  const width = outer && Math.max(outer - inset, 1);
  const [pointer, setPointer] = useState<Point | null>(null);
  const [dragFrom, setDragFrom] = useState<number | null>(null);
  const size = view[1] - view[0];
  const shareAt = (x: number) => view[0] + (x / width) * size;
  const toPlotX = (clientX: number) =>
    Math.min(Math.max(clientX - (element.current?.getBoundingClientRect().left ?? 0) - inset, 0), width);

  function toPoint({ clientX, clientY }: PointerEvent): Point {
    const lane = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-lane]');
    return {
      x: toPlotX(clientX),
      clientY,
      lane: lane ? { index: Number(lane.dataset.lane), y: clientY - lane.getBoundingClientRect().top } : null,
    };
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const x = toPlotX(event.clientX);
    const sideways = event.shiftKey
      ? event.deltaX + event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY)
        ? event.deltaX
        : 0;
    if (event.ctrlKey || event.metaKey)
      onView(windowAround(shareAt(x), size * 1.005 ** Math.min(Math.max(event.deltaY, -80), 80), x / width));
    else if (sideways) onView(windowAround(shareAt(sideways), size, 0));
    else return;
    event.preventDefault();
  });

  useEffect(() => {
    const target = element.current;
    if (!target) return;
    const observer = new ResizeObserver(() => setOuter(target.clientWidth));
    observer.observe(target);
    // React's wheel listeners are passive, and could not stop the page from zooming.
    target.addEventListener('wheel', onWheel, { passive: false });
    return () => {
      observer.disconnect();
      target.removeEventListener('wheel', onWheel);
    };
  }, []);

  const drag: Span | null =
    dragFrom !== null && pointer && Math.abs(pointer.x - dragFrom) >= MIN_DRAG_PX
      ? [Math.min(dragFrom, pointer.x), Math.max(dragFrom, pointer.x)]
      : null;
  const handlers = {
    ref: element,
    onPointerMove: (event: PointerEvent) => setPointer(toPoint(event)),
    onPointerLeave: () => setPointer(null),
    onPointerCancel: () => setDragFrom(null),
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0 || !(event.target as Element).closest('[data-plot]')) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setDragFrom(toPlotX(event.clientX));
    },
    onPointerUp(event: PointerEvent) {
      if (drag) onView(windowAround(shareAt(drag[0]), shareAt(drag[1]) - shareAt(drag[0]), 0));
      else if (dragFrom !== null) onClick(toPoint(event));
      setDragFrom(null);
    },
  };
  return { inset, width, pointer, drag, handlers, shareAt };
}
