'use client';

import { createContext, type ReactNode, use, useMemo } from 'react';
import { shortenApart } from '@/lib/util/shorten';
import { cx } from './cx';

const ShortNames = createContext(new Map<string, string>());

/** Names that are listed together. With none, those of the scope around it hold. */
export function NameScope({ names, children }: { names: string[]; children: ReactNode }) {
  const outer = use(ShortNames);
  const own = useMemo(() => shortenApart(names), [names]);
  return <ShortNames value={names.length ? own : outer}>{children}</ShortNames>;
}

/** A name that is like another in its scope wraps, since a cut could hide the difference. Any other is cut at its end. */
export function ShortName({ name }: { name: string }) {
  const short = use(ShortNames).get(name);
  return (
    <span
      title={name}
      className={
        short
          ? cx('block w-max max-w-full min-w-0 whitespace-normal', short.includes(' ') ? 'wrap-anywhere' : 'break-all')
          : 'block truncate'
      }
    >
      {short ?? name}
    </span>
  );
}
