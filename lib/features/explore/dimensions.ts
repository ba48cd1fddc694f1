// What Explore can group by. A new dimension is a line here, and its attribute's SQL in the store.
import { metaTerm, negate, term } from '../../filter/edit';
import { keepOutcome } from '../../filter/select';
import { quote, tokenize } from '../../filter/tokens';
import { KINDS } from '../../model/cause';
import type { AttributeName } from '../../model/explore';
import { UserError } from '../../util/errors';
import { findClosest } from '../../util/text';
import { capitalise, FEATURE_WORDS } from '../words';
import { PERIOD_DIMENSIONS } from './periods';
import type { Dimension, Key, Offer } from './types';

const selectBy = (field: string) => (key: Key) => term(field, key === null ? null : String(key));

const byField = (section: string, name: AttributeName, rest?: Partial<Dimension>): Dimension => ({
  name,
  title: capitalise(name),
  section,
  attribute: { name },
  toFilter: selectBy(name),
  ...rest,
});

const findKind = (wanted: unknown) => KINDS.find(({ kind }) => kind === wanted);

export const DIMENSIONS: Dimension[] = [
  byField('Labels', 'model'),
  byField('Labels', 'variant'),
  byField('Labels', 'suite'),
  byField('Labels', 'project'),
  byField('Labels', 'batch', { isOrdered: true }),
  byField('Labels', 'case'),
  byField('Labels', 'trial', { isOrdered: true, toFilter: (key) => (key === null ? '-trial>=0' : `trial:${key}`) }),
  byField('Labels', 'tag'),
  byField('Outcome', 'status'),
  byField('Outcome', 'verdict'),
  byField('Outcome', 'ending'),
  byField('Outcome', 'cause', { none: 'did not fail', toFilter: selectBy('group') }),
  byField('Outcome', 'kind', {
    title: 'Kind of cause',
    none: 'did not fail',
    toLabel: (kind) => findKind(kind)?.title ?? kind,
  }),
  byField('Outcome', 'kind', {
    name: 'fault',
    title: 'Fault',
    none: 'did not fail',
    toKey: (kind) => findKind(kind)?.fault ?? null,
    toFilter: selectBy('fault'),
  }),
  byField('What it did', 'tool'),
  byField('What it did', 'command'),
  byField('What it did', 'mode', { title: 'Permission mode' }),
  ...PERIOD_DIMENSIONS,
];

/** Only a warehouse has it. */
export const BY_STORE: Dimension = {
  name: 'store',
  title: 'Store',
  section: 'Labels',
  attribute: { name: 'store' },
  toFilter: selectBy('store'),
};

export const byMetadata = (key: string): Dimension => ({
  name: `meta:${quote(key)}`,
  title: key,
  section: 'Metadata',
  attribute: { name: 'meta', key },
  toFilter: (value) => metaTerm(key, value),
});

export const byScan = (key: string): Dimension => ({
  name: `scan:${key}`,
  title: `${key} (model-labelled)`,
  section: 'Model-labelled',
  none: 'not scanned',
  attribute: { name: 'scan', key },
  toFilter: (label) => (label === null ? `-scan:${key}` : term('scan', `${key}=${label}`)),
});

export const byFilter = (filter: string, name = filter): Dimension => ({
  name,
  title: name,
  section: 'Yes or no',
  attribute: { name: 'matches', filter },
  toKey: (value) => value === 1,
  toFilter: (holds) => (holds ? filter : negate(filter)),
});

export const offerYesOrNo = (features: string[], tools: string[]): Offer[] =>
  [
    ...features.map((value) => ({ name: term('has', value), title: `Has ${FEATURE_WORDS[value] ?? value}` })),
    ...tools.map((tool) => ({ name: term('tool', tool), title: `Called ${tool}` })),
  ].map((offer) => ({ ...offer, section: 'Yes or no' }));

export const isYesOrNo = ({ attribute }: Dimension): boolean => attribute.name === 'matches';

export const isByOutcome = (dimension: Dimension): boolean =>
  keepOutcome(dimension.toFilter(isYesOrNo(dimension) ? true : null)) !== '';

/** A bare word is never a search here, or a mistyped name would quietly give a table of yes and no. */
export function parseDimension(name: string, listMetadataKeys: () => string[]): Dimension {
  const fixed = DIMENSIONS.find((dimension) => dimension.name === name.toLowerCase());
  if (fixed) return fixed;
  const [token, ...others] = tokenize(name);
  const [value = '', ...otherValues] = token?.values ?? [];
  if (others.length || token?.negated || otherValues.length) return byFilter(name);
  if (token?.field === 'meta' && value && !/[=*]/.test(value)) {
    const keys = listMetadataKeys();
    if (keys.includes(value)) return byMetadata(value);
    const advice = keys.length ? `Did you mean "${findClosest(value, keys)}"?` : 'No result has metadata.';
    throw new UserError(`No result has the metadata key "${value}". ${advice}`);
  }
  if (token?.field || name.startsWith('"')) return byFilter(name);
  const keys = listMetadataKeys();
  if (keys.includes(name)) return byMetadata(name);
  if (name.toLowerCase() === BY_STORE.name) return BY_STORE;
  const names = DIMENSIONS.map((dimension) => dimension.name);
  throw new UserError(
    `Can't group by "${name}". Did you mean "${findClosest(name, [...names, ...keys])}"? Give one of ${names.join(', ')}; meta:KEY; or a filter such as tool:Bash or "some words" in quotes.`,
  );
}
