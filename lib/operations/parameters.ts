// An operation's input as named texts: the parameters of an address, and the flags of a command.

import { z } from 'zod';
import { memoize } from '../util/collections';
import { UserError } from '../util/errors';
import { parseChoice, parseNumber } from '../util/parse-text';

declare module 'zod' {
  interface GlobalMeta {
    /** Its name in an address or as a flag, where that is not its key in kebab case. */
    parameter?: string;
    /** What a flag's help calls its value, as in `--limit <n>`. */
    value?: string;
  }
}

export interface Parameter {
  key: string;
  name: string;
  isRequired: boolean;
  schema: z.core.JSONSchema.JSONSchema & z.GlobalMeta;
}

export const listParameters = memoize((input: z.ZodObject): Parameter[] => {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  return Object.entries(properties).map(([key, property]): Parameter => {
    const schema: Parameter['schema'] = typeof property === 'object' ? property : {};
    const name = schema.parameter ?? key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return { key, name, isRequired: required.includes(key), schema };
  });
});

/** `label` is how an error names it. An empty number or choice counts as left out, since forms send those. */
export function parseParameter({ schema: declared }: Parameter, label: string, text: string): unknown {
  // A union is a value or a fixed word, such as a limit or `off`.
  const [schema = declared, ...words] = declared.anyOf ?? [];
  if (words.some((word) => word.const === text)) return text;
  const { type, minimum: min, maximum } = schema;
  if (type === 'boolean') return ['', '1', 'true'].includes(text);
  if (schema.enum) return text ? parseChoice(label, text, schema.enum.map(String)) : undefined;
  if (type !== 'number' && type !== 'integer') return text;
  const max = maximum === Number.MAX_SAFE_INTEGER ? undefined : maximum;
  return text ? parseNumber(label, text, { min, max, isWhole: type === 'integer' }) : undefined;
}

/** `max-cost-usd` may also be written `maxCostUsd`. */
export function readParameters(input: z.ZodObject, search: URLSearchParams): Record<string, unknown> {
  const entries = listParameters(input).flatMap((parameter) => {
    const { key, name, schema } = parameter;
    const texts = search.getAll(search.has(name) ? name : key);
    const [first] = texts;
    if (first === undefined || (first === '' && schema.parameter)) return [];
    if (schema.type === 'object') throw new UserError(`${name} cannot be given in an address.`);
    return [[key, schema.type === 'array' ? texts : parseParameter(parameter, name, first)]];
  });
  return Object.fromEntries(entries);
}
