import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { ContractSet } from '../../model/contracts';
import { getOrAdd } from '../../util/collections';
import { parseJson } from '../../util/json';

type Schema = Record<string, unknown>;

const validators = new Map<string, ValidateFunction>();

/** Throws if the schema is not valid, or has a keyword that JSON Schema lacks. */
export function getValidator(schema: Schema): ValidateFunction {
  return getOrAdd(validators, JSON.stringify(schema), () => {
    const isOlder = /draft-0/.test(String(schema.$schema)) || Array.isArray(schema.items);
    const Validator = isOlder ? Ajv : Ajv2020;
    const { $schema: _, ...rules } = schema;
    return new Validator({ validateFormats: false, logger: false }).compile(rules);
  });
}

/** Where the bracket at `start` closes; the end of the text if it never does. */
function findClosingBracket(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString && character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

/** Parses the whole answer, else the JSON in code fences or between sentences. Parts of broken JSON are ignored. */
function extractJsonValues(text: string): unknown[] {
  const whole = parseJson(text);
  if (whole !== undefined) return [whole];
  const pieces = [...text.matchAll(/^```(?:json)?[ \t]*\r?\n([^`]*)^```/gim)].map(([, code = '']) => code);
  // Prose has brackets of its own, such as [1] and {name}.
  const opening = /\{\s*["}]|\[\s*[{"]/g;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    opening.lastIndex = findClosingBracket(text, found.index);
    pieces.push(text.slice(found.index, opening.lastIndex));
  }
  return pieces.map(parseJson).filter((value) => value !== undefined);
}

const isObject = (value: unknown): value is Schema => typeof value === 'object' && value !== null;

function hasKey(value: unknown, key: string): boolean {
  if (!isObject(value)) return false;
  const [first = '', ...rest] = key.split('.');
  return Object.hasOwn(value, key) || (Object.hasOwn(value, first) && hasKey(value[first], rest.join('.')));
}

type OutputRule = NonNullable<ContractSet['output']>;

function checkValue(value: unknown, { required = [], schema }: OutputRule): string | null {
  const missing = required.filter((key) => !hasKey(value, key));
  if (missing.length) return `The answer's JSON lacks ${missing.map((key) => `"${key}"`).join(', ')}`;
  const validate = schema && getValidator(schema);
  if (!validate || validate(value)) return null;
  const [error] = validate.errors ?? [];
  const extra = error?.params.additionalProperty;
  return `The answer's JSON does not fit the schema: ${error?.instancePath || 'it'} ${error?.message}${extra ? ` ("${extra}")` : ''}`;
}

export function checkOutput(answer: string, rule: OutputRule): string | null {
  const faults = extractJsonValues(answer).map((value) => checkValue(value, rule));
  return faults.includes(null) ? null : (faults.at(-1) ?? 'The answer holds no valid JSON');
}
