'use client';

import { armKey } from '@/lib/features/benchmarks/arms';
import type { ArmId, Totals } from '@/lib/features/benchmarks/types/leaderboard';
import { armName } from '@/lib/features/words';
import { plural } from '@/lib/util/numbers';
import type { Series } from '../charts/parts';
import { ModelGradedMark, OwnVerdictMark } from '../ui/grader-marks';
import { ModelName, useModelName, useModelPaint } from '../ui/viewer';

export function ArmLabel({ arm }: { arm: Omit<ArmId, 'suite'> }) {
  return (
    <span title={armName(arm)} className="flex min-w-0 items-center gap-1.5">
      <ModelName model={arm.model} />
      {arm.variant && (
        <span className="max-w-56 min-w-6 shrink-[3] truncate font-normal text-muted">{arm.variant}</span>
      )}
    </span>
  );
}

/** Marks a figure that includes verdicts from a person or a model. */
export function GraderMarks({ of }: { of: Pick<Totals, 'verdictsByPerson' | 'verdictsByModel'> }) {
  const byPerson = `${plural(of.verdictsByPerson, 'verdict')} set by a person`;
  return (
    <>
      {of.verdictsByPerson > 0 && <OwnVerdictMark title={byPerson} />}
      {of.verdictsByModel > 0 && (
        <ModelGradedMark title={`${plural(of.verdictsByModel, 'verdict')} given by a model`} />
      )}
    </>
  );
}

const DASHES = ['none', '6 3', '2 2', '9 3 2 3', '12 4', '2 5'];

/** A model keeps its colour, so its variants differ by their dashes. */
export function useArmSeries(): (arms: readonly ArmId[]) => Series[] {
  const [paintOf, nameOf] = [useModelPaint(), useModelName()];
  return (arms) =>
    arms.map((arm, index) => ({
      key: armKey(arm),
      name: armName({ ...arm, model: nameOf(arm.model) }),
      ...paintOf(arm.model),
      dash: DASHES[arms.slice(0, index).filter(({ model }) => model === arm.model).length % DASHES.length],
    }));
}
