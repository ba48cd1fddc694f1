'use client';

import { use, useMemo, useState } from 'react';
import { toFindPattern } from '@/lib/features/runs/find';
import { searchableText } from '@/lib/filter/search';
import { plural } from '@/lib/util/numbers';
import { SoughtContext } from '../find/excerpts';
import { LongText } from './long-text';

const OPEN_DEPTH = 3;
const CHUNK_ITEMS = 100;

const holds = (value: unknown, sought: string): boolean =>
  sought !== '' && searchableText({ json: value }).search(toFindPattern(sought)) >= 0;

export function JsonTree({ value }: { value: unknown }) {
  const isEmpty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  return (
    <div data-testid="json-tree" className="px-3 py-2">
      {typeof value === 'object' && value && !isEmpty ? <Members value={value} depth={0} /> : <Scalar value={value} />}
    </div>
  );
}

function Members({ value, depth }: { value: object; depth: number }) {
  const [limit, setLimit] = useState(CHUNK_ITEMS);
  const sought = use(SoughtContext);
  const members = useMemo(() => Object.entries(value), [value]);
  const laterHits = useMemo(
    () =>
      members
        .slice(limit)
        .filter(([, member]) => holds(member, sought))
        .slice(0, CHUNK_ITEMS),
    [members, limit, sought],
  );
  return (
    <>
      {[...members.slice(0, limit), ...laterHits].map(([name, member]) => (
        <Member key={name} name={name} value={member} depth={depth} />
      ))}
      {members.length > limit + laterHits.length && (
        <button type="button" className="text-accent underline select-none" onClick={() => setLimit(limit * 3)}>
          {plural(members.length - limit - laterHits.length, 'more item')}
        </button>
      )}
    </>
  );
}

function Member({ name, value, depth }: { name: string; value: unknown; depth: number }) {
  const size = typeof value === 'object' && value ? Object.keys(value).length : 0;
  const [isOpen, setOpen] = useState(depth < OPEN_DEPTH && size <= 20);
  // Each new text in Find opens what holds it, and the reader can fold that again.
  const sought = use(SoughtContext);
  const [openedFor, setOpenedFor] = useState('');
  if (size > 0 && sought !== openedFor) {
    setOpenedFor(sought);
    if (holds(value, sought)) setOpen(true);
  }
  const key = <span className="token property">{name}</span>;
  if (typeof value !== 'object' || !value || size === 0)
    return (
      <div className="whitespace-pre-wrap wrap-anywhere">
        {key}: <Scalar value={value} />
      </div>
    );
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="marker:text-muted">
        {key}: <span className="text-muted select-none">{plural(size, Array.isArray(value) ? 'item' : 'field')}</span>
      </summary>
      <div className="ml-1 border-l pl-3">{isOpen && <Members value={value} depth={depth + 1} />}</div>
    </details>
  );
}

function Scalar({ value }: { value: unknown }) {
  if (typeof value !== 'string' || value === '') return <span className="token number">{JSON.stringify(value)}</span>;
  return <LongText text={value}>{(shown) => shown}</LongText>;
}
