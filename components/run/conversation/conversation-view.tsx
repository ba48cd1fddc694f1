'use client';

import { type KeyboardEvent, useEffect } from 'react';
import { MAIN_THREAD } from '@/lib/model/step';
import { Button } from '../../ui/button';
import { Key } from '../../ui/page';
import { ErrorLine } from '../../ui/states';
import { useHotkeys } from '../../ui/use-hotkeys';
import type { ViewProps } from '../view-props';
import { RunEnding } from './run-ending';
import { StepRow } from './step-row';
import { useBodies } from './use-bodies';
import { useFolds } from './use-folds';
import { usePins } from './use-pins';
import { useScroll } from './use-scroll';

/** Text is loaded once its row is this near the screen, together with that of the rows a little further. */
const NEEDED_ROWS = 12;
const NEARBY_ROWS = 50;
const SCROLL_KEYS = ['ArrowDown', 'ArrowUp', 'PageDown', 'PageUp', ' '];

/** A run as a dialogue: whole messages in order, and everything else folded to a line. */
export function ConversationView(props: ViewProps) {
  const { run, isWhole, selected, sought, found, onSelect, onPass, onOpenRaw } = props;
  const pins = usePins(props);
  const folds = useFolds(props, pins.steps);
  const { rows, nesting } = folds;
  const { scroller, list, items, at, restedVisit, setFocused, startReading, moveTo } = useScroll(rows, props);

  const { startIndex = at, endIndex = at } = list.range ?? {};
  const listOpen = (margin: number) =>
    rows
      .slice(Math.max(startIndex - margin, 0), endIndex + margin + 1)
      .map(({ step }) => step)
      .filter(folds.isOpen);
  const needed = [...[selected].filter(folds.isOpen), ...listOpen(0), ...listOpen(NEEDED_ROWS)];
  const bodies = useBodies(run.id, needed, listOpen(NEARBY_ROWS));

  const selectRow = (index: number) => rows[index] && onSelect(rows[index].step.number);
  const isPrompt = ({ step }: (typeof rows)[number]) => step.kind === 'prompt' && step.thread === MAIN_THREAD;
  function foldSubagents() {
    const call = folds.showsSubagents(selected) ? selected : nesting.parents.get(selected.thread);
    if (!call) return;
    folds.setSubagents(call, false);
    onPass(call.number);
    list.scrollToIndex(rows.findIndex(({ step }) => step === call));
  }
  useHotkeys({
    j: () => moveTo(at + 1),
    k: () => moveTo(at - 1),
    J: () => selectRow(rows.findIndex((row, index) => index > at && isPrompt(row))),
    K: () => selectRow(rows.findLastIndex((row, index) => index < at && isPrompt(row))),
    o: () => folds.toggle(selected),
    O: folds.toggleAll,
    l: () => nesting.children.has(selected.id) && folds.setSubagents(selected, true),
    h: foldSubagents,
    r: () => onOpenRaw(selected.id),
  });
  function onKeyDown(event: KeyboardEvent) {
    if (SCROLL_KEYS.includes(event.key)) startReading();
    // Buttons, links and a note's dialog keep their own keys.
    if (!(event.target instanceof Element && event.target.matches('section, article'))) return;
    if (event.key === 'Enter') folds.toggle(selected);
    else if (event.key === 'Home') selectRow(0);
    else if (event.key === 'End') selectRow(rows.length - 1);
    else return;
    event.preventDefault();
  }
  // The arrow keys and Space scroll at once, unless the focus is somewhere already.
  useEffect(() => {
    if (document.activeElement === document.body) scroller.current?.focus({ preventScroll: true });
  }, [scroller]);

  return (
    <>
      <section
        ref={scroller}
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className="@container min-h-0 flex-1 overflow-x-hidden overflow-y-auto outline-none [overflow-anchor:none]"
        onKeyDown={onKeyDown}
        onWheel={startReading}
        onTouchMove={startReading}
        onPointerDown={startReading}
      >
        <div className="relative mx-auto max-w-[62rem]" style={{ height: list.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const row = rows[index];
            if (!row) return null;
            const { id, number } = row.step;
            return (
              <div
                key={id}
                ref={list.measureElement}
                data-index={index}
                className="absolute inset-x-0"
                style={{ top: start }}
              >
                <StepRow
                  run={run}
                  row={row}
                  folds={folds}
                  detail={bodies.get(id)}
                  checks={pins.checks.get(id) ?? []}
                  isPinned={pins.steps.has(id)}
                  isSelected={index === at}
                  sought={found?.has(id) ? sought : ''}
                  found={found}
                  visit={index === at ? restedVisit : null}
                  onFocus={() => setFocused(id)}
                  onSelect={() => onPass(number)}
                  onOpenRaw={() => onOpenRaw(id)}
                />
              </div>
            );
          })}
        </div>
        {isWhole && items.length > 0 && <RunEnding run={run} />}
      </section>
      {bodies.error && (
        <div className="flex shrink-0 items-center gap-3 border-t px-5 py-1">
          <ErrorLine>{bodies.error}</ErrorLine>
          <Button onClick={bodies.retry}>Try again</Button>
        </div>
      )}
      <div className="flex h-8 shrink-0 items-center gap-3 border-t pr-2.5 pl-5 text-xs text-muted">
        <p className="min-w-0 flex-1 truncate max-lg:invisible">
          <Key>j</Key> <Key>k</Key> step, <Key>J</Key> <Key>K</Key> prompt, <Key>o</Key> open,{' '}
          {nesting.children.size > 0 && (
            <>
              <Key>l</Key> <Key>h</Key> subagent,{' '}
            </>
          )}
          <Key>e</Key> error, <Key>f</Key> find, <Key>r</Key> raw, <Key>[</Key> <Key>]</Key> run
        </p>
        <Button look="ghost" onClick={folds.toggleAll}>
          {folds.isAllOpen ? 'Fold all' : 'Open all'}
        </Button>
      </div>
    </>
  );
}
