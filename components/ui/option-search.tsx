'use client';

import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';

export interface Option {
  key: string;
  name: ReactNode;
  detail: string;
  choose(): void;
}

interface OptionSearchProps {
  label: string;
  listLabel: string;
  placeholder: string;
  maxLength?: number;
  text: string;
  options: Option[];
  /** The options are those of an earlier text, so the keys wait. */
  isStale?: boolean;
  onType(text: string): void;
}

/** A field above a list, from which the arrows and Enter choose. */
export function OptionSearch({
  label,
  listLabel,
  text,
  options,
  isStale = false,
  onType,
  ...field
}: OptionSearchProps) {
  const listId = useId();
  const [active, setActive] = useState(0);

  function onKeyDown(event: KeyboardEvent) {
    if (isStale || options.length === 0) return;
    if (event.key === 'Enter') options[active]?.choose();
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      const next = (active + (event.key === 'ArrowDown' ? 1 : options.length - 1)) % options.length;
      setActive(next);
      document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: 'nearest' });
    } else return;
    event.preventDefault();
  }

  return (
    <>
      <input
        {...field}
        role="combobox"
        aria-label={label}
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={options[active] && `${listId}-${active}`}
        autoComplete="off"
        spellCheck={false}
        className="h-12 w-full border-b px-4 text-base outline-none"
        value={text}
        onChange={({ target }) => {
          onType(target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div
        id={listId}
        role="listbox"
        aria-label={listLabel}
        aria-busy={isStale}
        className="max-h-[60dvh] overflow-y-auto p-1.5 empty:hidden"
      >
        {options.map(({ key, name, detail, choose }, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the field above takes the keys
          <div
            key={key}
            id={`${listId}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={choose}
            className="flex cursor-pointer justify-between gap-x-4 rounded-md px-2.5 py-1.5 hover:bg-hover aria-selected:bg-accent-soft max-sm:flex-col sm:items-baseline"
          >
            <span className="min-w-0 wrap-anywhere">{name}</span>
            <span className="shrink-0 text-xs text-muted tabular-nums">{detail}</span>
          </div>
        ))}
      </div>
    </>
  );
}
