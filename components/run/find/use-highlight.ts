'use client';

import { type RefObject, useEffect, useRef, useState } from 'react';
import { listMatches, toFindPattern, toWordsPattern } from '@/lib/features/runs/find';
import { scrollToRange } from './scroll-to-range';

const MAX_HIGHLIGHTS = 500;
const STARTS_LINE = /^(?:DIV|P|PRE|LI|BR|TD|TH|SUMMARY|H\d)$/;

/** An element's text as it reads: blocks start a line, and line numbers and other unselectable labels are left out. */
function readText(root: Element): { text: string; nodes: { node: Node; start: number }[] } {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.classList.contains('select-none')
      ? NodeFilter.FILTER_REJECT
      : NodeFilter.FILTER_ACCEPT,
  );
  const nodes = [];
  let text = '';
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) nodes.push({ node, start: text.length });
    text += node instanceof Text ? node.data : STARTS_LINE.test(node.nodeName) ? '\n' : '';
  }
  return { text, nodes };
}

function findRanges(root: Element, sought: string): Range[] {
  const { text, nodes } = readText(root);
  const list = (pattern: RegExp | null) => (pattern ? listMatches(text, pattern, MAX_HIGHLIGHTS) : []);
  const exact = list(toFindPattern(sought));
  return (exact.length ? exact : list(toWordsPattern(sought))).flatMap(({ start, end }) => {
    const [first, last] = [nodes.findLast((one) => one.start <= start), nodes.findLast((one) => one.start < end)];
    if (!first || !last) return [];
    const range = new Range();
    range.setStart(first.node, Math.min(start - first.start, first.node.textContent?.length ?? 0));
    range.setEnd(last.node, Math.min(end - last.start, last.node.textContent?.length ?? 0));
    return [range];
  });
}

/** Every step on screen adds its ranges to the one highlight that the style sheet names. */
function addHighlights(ranges: Range[]): () => void {
  if (!('highlights' in CSS)) return () => {};
  const highlight = CSS.highlights.get('found') ?? new Highlight();
  CSS.highlights.set('found', highlight);
  for (const range of ranges) highlight.add(range);
  return () => {
    for (const range of ranges) highlight.delete(range);
  };
}

/**
 * Marks a text wherever it shows in an element, as the element changes, and says whether it shows nowhere. It scrolls
 * to the first mark once for each `visit`, and not at all for null.
 */
export function useHighlight(container: RefObject<HTMLElement | null>, sought: string, visit: number | null): boolean {
  const [missing, setMissing] = useState<string | null>(null);
  const first = useRef<Range | undefined>(undefined);
  useEffect(() => {
    const root = container.current;
    if (!root || !sought) return;
    let remove = () => {};
    const mark = () => {
      remove();
      const ranges = findRanges(root, sought);
      remove = addHighlights(ranges);
      first.current = ranges[0];
      setMissing(ranges.length ? null : sought);
    };
    const observer = new MutationObserver(mark);
    observer.observe(root, { childList: true, characterData: true, subtree: true });
    mark();
    return () => {
      observer.disconnect();
      remove();
    };
  }, [container, sought]);
  useEffect(() => {
    if (!sought || visit === null) return;
    // A list measures a row that has grown in the first frame, and only then can it be scrolled that far.
    let frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(() => first.current && scrollToRange(first.current));
    });
    return () => cancelAnimationFrame(frame);
  }, [sought, visit]);
  return missing === sought;
}
