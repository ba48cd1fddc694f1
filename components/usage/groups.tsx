'use client';

import type { Usage } from '@/lib/features/usage/spend';
import { capitalise } from '@/lib/features/words';
import { getPaint, toBackground } from '../ui/paint';
import type { Column } from '../ui/table/columns';
import { Swatch, useModelName, useModelPaint } from '../ui/viewer';

/** How the groups of a split are named and coloured. */
export function useGroups({ split, groups }: Usage) {
  const [modelPaint, modelName] = [useModelPaint(), useModelName()];
  const nameOf = (name: string | null) => (name === null ? `No ${split}` : split === 'model' ? modelName(name) : name);
  const paintOf = (name: string | null) =>
    split === 'model' || name === null ? modelPaint(name) : getPaint(groups.findIndex((group) => group.name === name));
  const label = (name: string | null) => (
    <span title={name ?? undefined} className="flex min-w-0 items-center gap-1.5">
      <Swatch colour={toBackground(paintOf(name))} />
      <span className="truncate">{nameOf(name)}</span>
    </span>
  );
  const column: Column<{ name: string | null }> = {
    name: capitalise(split),
    value: ({ name }) => name ?? nameOf(name),
    cell: ({ name }) => label(name),
    isRowHeading: true,
  };
  return { nameOf, paintOf, column };
}
