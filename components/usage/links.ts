// The lists behind Usage's figures.
import type { Split } from '@/lib/features/usage/spend';
import type { Range } from '@/lib/filter/calls';
import { exactTerm, narrow, term } from '@/lib/filter/edit';
import type { SpendKind } from '@/lib/filter/fields';
import { quote } from '@/lib/filter/tokens';
import type { TokenKind } from '@/lib/model/tokens';

export const SPEND_KIND_OF: Record<TokenKind, SpendKind> = {
  input: 'input',
  output: 'output',
  cacheRead: 'cache-read',
  cacheWrite: 'cache-write',
};

const formatMoment = (time: number): string => new Date(time).toISOString().replace(':00.000', '');

/** These fields take a model after `@`, where `*` would be a wildcard. */
const spell = (field: string, values: string[]): string =>
  values.some((value) => value.includes('*')) ? exactTerm(field, ...values) : `${field}:${values.map(quote).join(',')}`;

/** Spend belongs to the model that was called, which may be a subagent's, and to the run's project and suite. */
export function spentTerm(
  what: SpendKind,
  period: Range | null,
  of?: { split: Split; names: (string | null)[] },
): string {
  const spend = period ? `${what}:${formatMoment(period.from)}..${formatMoment(period.to)}` : what;
  if (of?.split === 'model')
    return spell(
      'spent',
      of.names.map((name) => `${spend}@${name ?? ''}`),
    );
  return narrow(spell('spent', [spend]), of?.names.map((name) => term(of.split, name)).join(' OR ') ?? '');
}

/** The runs with a timed call to a model, in one group of a split. */
export const modelCallsTerm = (split: Split, name: string | null): string =>
  split === 'model' ? spell('took', [`model@${name ?? ''}:0-`]) : narrow('took:model:0-', term(split, name));
