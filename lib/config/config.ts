import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { messageOf, UserError } from '../model/errors';
import type { PriceOverrides } from '../pricing/pricer';
import { type Suites, suitesSchema } from './suites';

const DEFAULT_FILE = 'spoor.yaml';

const rate = z
  .number('expected US dollars per million tokens, such as 3 or 0.25')
  .nonnegative('a price cannot be negative');

const schema = z.strictObject({
  prices: z
    .record(
      z.string(),
      z.strictObject({
        input: rate,
        output: rate,
        cacheRead: rate.optional(),
        cacheWrite: rate.optional(),
        cacheWrite1h: rate.optional(),
      }),
    )
    .nullish(),
  suites: suitesSchema.nullish(),
});

export interface Config {
  prices: PriceOverrides;
  suites: Suites;
}

/** Reads the named file, else spoor.yaml in the working folder. Null if neither is there. */
export async function loadConfig(file: string | undefined): Promise<Config | null> {
  if (file === undefined && !existsSync(DEFAULT_FILE)) return null;
  const path = file ?? DEFAULT_FILE;
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    throw new UserError(`${path}: cannot read the configuration (${messageOf(error)})`);
  });
  return parseConfig(text, path);
}

export function parseConfig(text: string, path: string): Config {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const fault = (offset: number, cause: string) =>
    new UserError(`${path}:${lineCounter.linePos(offset).line}: ${cause}`);
  const [syntax] = document.errors;
  if (syntax) throw fault(syntax.pos[0], syntax.message);
  const parsed = schema.safeParse(document.toJS() ?? {});
  if (parsed.success) return { prices: parsed.data.prices ?? {}, suites: parsed.data.suites ?? {} };

  // A mistyped key also makes the right one missing; the typo is the more useful of the two.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const unknownKey = issue?.code === 'unrecognized_keys' ? issue.keys[0] : undefined;
  const keys = [...(issue?.path ?? []).map(String), ...(unknownKey ? [unknownKey] : [])];
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of keys) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    if (isNode(pair?.key)) offset = pair.key.range?.[0] ?? offset;
    node = pair?.value;
  }
  const known = keys.length > 1 ? 'input, output, cacheRead, cacheWrite, cacheWrite1h' : 'prices';
  throw fault(
    offset,
    unknownKey
      ? `unknown key "${unknownKey}" (known here: ${known})`
      : `${keys.join('.') || 'the file'}: ${issue?.message}`,
  );
}
