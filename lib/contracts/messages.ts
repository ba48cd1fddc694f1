import { accountFor } from '../assemble/account';
import { type MergedStep, mergeParts } from '../assemble/merge';
import { claudeStream } from '../formats/claude/stream';
import type { Format, Output, SourceFile } from '../formats/format';
import { groupBy } from '../model/collections';
import type { RunPart } from '../model/run';
import { type Body, elapsed } from '../model/step';
import { sumKnown } from '../model/tokens';
import { Pricer } from '../pricing/pricer';
import type { Recording } from './recording';

/** The runs in a file, read as an import would read them, with no database. */
export async function readParts(format: Format, file: SourceFile) {
  const parts: (RunPart & { bodies: Body[] })[] = [];
  const ignore = () => {};
  const output: Output = {
    openRun() {
      const bodies: Body[] = [];
      return { addBody: (_, body) => bodies.push(body) - 1, finish: (part) => void parts.push({ ...part, bodies }) };
    },
    addGrade: ignore,
    addSummary: ignore,
    countUnknown: ignore,
    setMapping: ignore,
    warn: ignore,
  };
  await format.read(file, output);
  return parts;
}

/** The runs in a list of Agent SDK messages. */
export async function recordingsOf(messages: unknown[], pricer = new Pricer()): Promise<Recording<MergedStep>[]> {
  async function* open() {
    yield Buffer.from(messages.map((message) => `${JSON.stringify(message)}\n`).join(''));
  }
  const parts = await readParts(claudeStream, { path: 'messages', options: { labels: {} }, open });
  return [...groupBy(parts, (part) => part.externalId ?? part).values()].map((own) => {
    const run = mergeParts(own);
    const account = accountFor(run, { repeated: new Set(), result: null, pricer });
    return {
      ...run,
      durationMs: account.statedDurationMs ?? (elapsed(run) || null),
      costUsd: sumKnown(account.charges.map(({ costUsd }) => costUsd)),
      costIsPartial: account.costIsPartial,
      bodyOf: ({ part, content }) => (content && run.parts[part]?.bodies[content.body]) ?? null,
    };
  });
}
