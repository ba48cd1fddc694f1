'use client';

import { ListFilter, Loader, X } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type KeyboardEvent, useId, useLayoutEffect, useRef, useState, useTransition } from 'react';
import { type Completion, complete, valueAt } from '@/lib/filter/complete';
import { useFetched } from '../ui/api';
import { Button } from '../ui/button';
import { cx } from '../ui/cx';
import { Key } from '../ui/page';
import { url } from '../ui/urls';
import { useHotkeys } from '../ui/use-hotkeys';
import { useView } from '../ui/use-view';
import { useFilterUrl } from './use-filter-url';

const MAX_COMPLETIONS = 40;

export function FilterBar() {
  const view = useView();
  const urlWith = useFilterUrl();
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  const [isPending, startTransition] = useTransition();
  const [draft, setDraft] = useState({ applied: view.filter, text: view.filter, caret: view.filter.length });
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  // A link or Back has changed the filter.
  if (draft.applied !== view.filter) setDraft({ applied: view.filter, text: view.filter, caret: view.filter.length });

  const wanted = isOpen ? valueAt(draft.text, draft.caret) : null;
  const stored = useFetched<string[]>(wanted && url('/api/ui/values', wanted), 60).data ?? [];
  const options = isOpen ? complete(draft.text, draft.caret, stored).slice(0, MAX_COMPLETIONS) : [];

  useHotkeys({ '/': () => input.current?.focus() });
  const caretToPlace = useRef<number | null>(null);
  useLayoutEffect(() => {
    if (caretToPlace.current !== null) input.current?.setSelectionRange(caretToPlace.current, caretToPlace.current);
    caretToPlace.current = null;
  });

  function edit(text: string, caret: number) {
    setDraft({ ...draft, text, caret });
    setActive(-1);
    setOpen(true);
  }

  function apply(text: string) {
    const filter = text.trim();
    setDraft({ ...draft, text: filter, caret: filter.length });
    input.current?.blur();
    startTransition(() => router.push(urlWith(filter)));
  }

  function accept({ filter, caret }: Completion) {
    caretToPlace.current = caret;
    edit(filter, caret);
  }

  function onKeyDown(event: KeyboardEvent) {
    const isMidWord = /\S$/.test(draft.text.slice(0, draft.caret));
    const choice = options[active] ?? (event.key === 'Tab' && isMidWord ? options[0] : undefined);
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      const next = event.key === 'ArrowDown' ? active + 1 : (active < 0 ? options.length : active) - 1;
      setOpen(true);
      setActive(next < options.length ? next : -1);
      document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: 'nearest' });
    } else if (choice && (event.key === 'Enter' || (event.key === 'Tab' && !event.shiftKey))) accept(choice);
    else if (event.key === 'Enter') apply(draft.text);
    else if (event.key === 'Escape' && options.length) setOpen(false);
    else if (event.key === 'Escape') input.current?.blur();
    else return;
    event.preventDefault();
  }

  const Icon = isPending ? Loader : ListFilter;
  return (
    <search className="relative min-w-0 flex-1">
      <Icon
        aria-hidden
        className={cx(
          'pointer-events-none absolute top-[9px] left-2.5 size-3.5 text-muted',
          isPending && 'motion-safe:animate-spin',
        )}
      />
      <input
        ref={input}
        role="combobox"
        aria-label="Filter"
        aria-autocomplete="list"
        aria-expanded={options.length > 0}
        aria-controls={options.length ? listId : undefined}
        aria-activedescendant={options[active] && `${listId}-${active}`}
        autoComplete="off"
        spellCheck={false}
        placeholder={'Filter or search: status:failed (tool:Bash OR cost>0.5) "cannot find module"'}
        className="field border-line bg-panel px-8 font-mono text-xs text-ellipsis placeholder:font-sans placeholder:text-sm focus:bg-page"
        value={draft.text}
        onChange={({ target }) => edit(target.value, target.selectionStart ?? target.value.length)}
        onClick={({ currentTarget }) => edit(currentTarget.value, currentTarget.selectionStart ?? 0)}
        onFocus={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      <div className="absolute inset-y-0 right-0.5 flex w-7 items-center justify-center">
        {draft.text ? (
          <Button look="ghost" label="Clear" onClick={() => apply('')}>
            <X />
          </Button>
        ) : (
          <Key>/</Key>
        )}
      </div>
      {options.length > 0 && (
        <div
          id={listId}
          role="listbox"
          aria-label="Completions"
          className="absolute top-9 z-30 max-h-80 w-full max-w-2xl overflow-y-auto floating p-1"
        >
          {options.map((option, index) => (
            <div
              key={option.label}
              id={`${listId}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              className="flex cursor-pointer items-baseline gap-3 rounded px-2 py-1 hover:bg-hover aria-selected:bg-accent-soft"
              onMouseDown={(event) => {
                // Keeps the focus in the field.
                event.preventDefault();
                accept(option);
              }}
            >
              <code className="min-w-20 truncate text-xs">{option.label}</code>
              <span className="truncate text-xs text-muted">{option.help}</span>
            </div>
          ))}
        </div>
      )}
    </search>
  );
}
