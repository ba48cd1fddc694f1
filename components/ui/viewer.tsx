'use client';

// What depends on who is looking and on the whole store: the time zone, and each model's colour.
import { createContext, use } from 'react';
import { shortModel } from '@/lib/features/words';
import { UNKNOWN } from '@/lib/util/numbers';
import { formatMoment } from '@/lib/util/time';
import { getPaint, type Paint, toBackground } from './paint';

export const ViewerContext = createContext({ timeZone: 'UTC', models: [] as string[] });

export function useModelPaint(): (model: string | null) => Paint {
  const { models } = use(ViewerContext);
  return (model) => getPaint(models.indexOf(model ?? ''));
}

/** For lines, beside the model's name. */
export function useModelColour(): (model: string | null) => string {
  const paintOf = useModelPaint();
  return (model) => paintOf(model).colour;
}

/** For areas, as a CSS background. */
export function useModelFill(): (model: string | null) => string {
  const paintOf = useModelPaint();
  return (model) => toBackground(paintOf(model));
}

/** A short name, unless another model in the store would shorten to the same. */
export function useModelName(): (model: string) => string {
  const { models } = use(ViewerContext);
  return (model) =>
    models.some((other) => other !== model && shortModel(other) === shortModel(model))
      ? model.replace(/^claude-/, '')
      : shortModel(model);
}

export function Swatch({ colour }: { colour: string }) {
  return <span aria-hidden className="inline-block size-2.5 shrink-0 rounded-[2px]" style={{ background: colour }} />;
}

export function ModelName({ model }: { model: string | null }) {
  const [fillOf, nameOf] = [useModelFill(), useModelName()];
  if (model === null) return <span className="text-muted">{UNKNOWN}</span>;
  return (
    <span title={model} className="inline-flex max-w-full min-w-0 items-center gap-1.5 align-top normal-nums">
      <Swatch colour={fillOf(model)} />
      <span className="truncate">{nameOf(model)}</span>
    </span>
  );
}

export function Moment({ at }: { at: string | null }) {
  const { timeZone } = use(ViewerContext);
  if (at === null) return <span className="text-muted">{UNKNOWN}</span>;
  return (
    <time dateTime={at} title={`${at} (shown in ${timeZone})`} className="whitespace-nowrap tabular-nums">
      {formatMoment(Date.parse(at), timeZone)}
    </time>
  );
}
