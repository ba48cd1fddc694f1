import { TriangleAlert } from 'lucide-react';
import { plural } from '@/lib/util/numbers';
import type { LeftBehind } from './left-behind';

export const describeLeftBehind = ({ count }: LeftBehind): string => `${plural(count, 'file')} not imported.`;

export function LeftBehindLine({ left: { count, paths } }: { left: LeftBehind }) {
  return (
    <li className="flex gap-2 border-t px-3 py-2 text-xs">
      <TriangleAlert aria-hidden className="mt-px size-3.5 shrink-0 text-warn" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="text-muted">
          The page was left before these were imported. Choose them again; one that did arrive is not counted twice.
        </p>
        <ul aria-label="Not imported" className="mt-1 font-medium">
          {[...new Set(paths)].map((path) => (
            <li key={path}>{path}</li>
          ))}
        </ul>
        {count > paths.length && <p className="text-muted">and {plural(count - paths.length, 'more file')}</p>}
      </div>
    </li>
  );
}
