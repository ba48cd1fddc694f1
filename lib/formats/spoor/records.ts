// The records of an export, for writing and reading alike. Later releases may add optional fields, and nothing else.
import { z } from 'zod';
import { KINDS } from '../../model/cause';
import { ARTIFACT_KINDS, type Artifact, CHECK_KINDS, type Check } from '../../model/evidence';
import { CHARTS, MAX_DIMENSIONS, MEASURE_NAMES, type SavedView } from '../../model/explore';
import { OWN_VERDICTS } from '../../model/notes';
import { type Grade, type GradeDetails, VERDICTS } from '../../model/result';
import type { Review } from '../../model/review';
import { ENDINGS, type ModelCall, type RunFragment } from '../../model/run';
import type { KeptScanLabel } from '../../model/scans';
import { APPROVERS, type Body, REFUSERS, TOOL_KINDS, type ToolStep } from '../../model/step';

/** A field that is added to the model does not compile until it is exported too. */
type ShapeOf<T, Except extends keyof T = never> = Record<Exclude<keyof T, Except>, z.ZodType>;

const MAX_TIME_MS = 8.64e15;

const text = z.string();
const texts = z.array(text);
const flag = z.boolean();
const maybeText = text.nullable();
const amount = z.number().min(0).max(Number.MAX_SAFE_INTEGER);
const figure = amount.nullable();
const time = z.number().min(0).max(MAX_TIME_MS);
const maybeTime = time.nullable();
const tokens = z.object({ input: figure, output: figure, cacheRead: figure, cacheWrite: figure });
const labels = z
  .object({ suite: text, case: text, model: text, variant: text, batch: text, trial: amount, tags: texts })
  .partial();

const origin = z.object({
  id: text,
  hash: text,
  place: z.int().nonnegative(),
  name: text,
  path: text,
  importedAt: time,
  flagged: labels,
});

const review = z.object({
  cause: text.regex(/^\w{1,64}$/),
  kind: z.enum(KINDS.map(({ kind }) => kind)),
  title: text,
  confirms: text.optional(),
  author: text.optional(),
  at: z.int().min(0).max(MAX_TIME_MS),
} satisfies ShapeOf<Review>);
const reviews = z.array(review).optional();

const body = z
  .object({
    text,
    images: z.array(z.object({ mediaType: text, base64: text })),
    json: z.unknown(),
    command: text,
    edits: z.array(z.object({ before: text, after: text, path: text.optional() })),
    hunks: z.array(z.object({ oldStart: z.number(), newStart: z.number(), lines: texts })),
    firstLine: z.number(),
    note: text,
  } satisfies ShapeOf<Body>)
  .partial()
  .nullable();

const anyStep = {
  id: text,
  thread: text,
  startedAt: maybeTime,
  endedAt: maybeTime,
  summary: text,
  call: maybeText,
  hasSecret: flag.optional(),
};

const step = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['prompt', 'message', 'thought']), ...anyStep }),
  z.object({
    kind: z.literal('event'),
    ...anyStep,
    event: z.enum([
      'retry',
      'api_error',
      'hook',
      'compaction',
      'interrupt',
      'limit',
      'command',
      'context',
      'notice',
      'end',
    ]),
    isError: flag,
  }),
  z.object({
    kind: z.literal('tool'),
    ...anyStep,
    tool: text,
    toolKind: z.enum(TOOL_KINDS),
    outcome: z.enum(['ok', 'error', 'denied', 'unanswered']),
    refusedBy: z.enum(REFUSERS).nullable(),
    allowed: flag,
    allowedBy: z.enum(APPROVERS).optional(),
    path: text.optional(),
    otherPaths: texts.optional(),
    url: text.optional(),
    command: text.optional(),
    commands: z.array(z.object({ program: text, args: texts, redirects: texts })).optional(),
    lines: z.object({ added: z.number(), removed: z.number() }).optional(),
    delegate: z.object({ name: maybeText, type: maybeText.optional(), brief: text }).optional(),
    errorLine: text.optional(),
    formerIds: texts.optional(),
  } satisfies ShapeOf<ToolStep, 'content' | 'result' | 'inputDigest' | 'outputDigest'>),
]);

const call = z.object({
  id: text,
  portable: flag,
  thread: text,
  model: maybeText,
  startedAt: maybeTime,
  endedAt: maybeTime,
  tokens,
  cacheWrite1h: amount,
  outputIsFloor: flag,
  reportedCostUsd: figure,
  isFast: flag.optional(),
  requests: amount.optional(),
} satisfies ShapeOf<ModelCall>);

const totals = z.array(z.object({ model: maybeText, tokens, costUsd: figure }));

const scanLabel = z.object({
  ...{ scan: text, question: text, label: text, reason: text, model: text, requestDigest: text },
  steps: z.array(z.object({ id: text, number: z.int() })),
} satisfies ShapeOf<KeptScanLabel>);

/** They belong to no run, so the version line holds them. */
export const savedViews = z.array(
  z.object({
    name: text.min(1),
    filter: text,
    by: texts.min(1).max(MAX_DIMENSIONS),
    measure: z.enum(MEASURE_NAMES),
    chart: z.enum(CHARTS),
  } satisfies ShapeOf<SavedView>),
);

const part = {
  family: text,
  externalId: maybeText,
  idIsUnique: flag,
  role: z.enum(['record', 'stream', 'audit', 'spans', 'events']),
  isFallback: z.boolean().optional(),
  knownAs: texts.optional(),
  origin: origin.extend({
    runId: text.regex(/^\w{1,64}$/),
    aliases: texts,
    fallbacks: z.object({ suite: text, batch: text, nameRepeats: flag }),
    notes: z.array(z.object({ step: maybeText, text, tags: texts, author: text.optional() })).optional(),
    modelNotes: z.array(z.object({ step: maybeText, author: text, text, labels: texts })).optional(),
    scanLabels: z.array(scanLabel).optional(),
    reviews,
  }),
  labels,
  title: maybeText,
  cwd: maybeText,
  agent: maybeText,
  agentVersion: maybeText,
  model: maybeText,
  permissionMode: maybeText,
  policy: z.unknown().default(null),
  offeredTools: texts.nullable(),
  ending: z.enum(ENDINGS).nullable(),
  endingDetail: maybeText,
  startedAt: maybeTime,
  endedAt: maybeTime,
  threads: z.array(z.object({ id: text, name: maybeText, parentStep: maybeText, brief: maybeText })),
  calls: z.array(call),
  statements: z.array(
    z.object({
      id: text,
      at: maybeTime,
      lastCall: maybeText,
      costUsd: figure,
      models: totals,
      carried: totals.nullable(),
      increment: tokens.nullable(),
      durationMs: figure,
    }),
  ),
  formerRunIds: texts.optional(),
  enclosures: z
    .array(
      z.object({
        id: text,
        parent: maybeText,
        role: z.enum(['agent', 'model', 'tool']).nullable(),
        name: text,
        startedAt: maybeTime,
        error: maybeText,
        reply: text.optional(),
      }),
    )
    .optional(),
} satisfies ShapeOf<RunFragment, 'steps'>;

const details = z
  .object({
    criteria: z.array(
      z.object({ name: text, score: z.number().nullable(), passed: flag.optional(), reasoning: text.optional() }),
    ),
    isModelGraded: flag,
    graderCostUsd: amount,
    expectations: z.object({ found: texts, missed: texts, unexpected: texts }),
    problems: texts,
    gradedAt: z.number(),
    requestDigest: text,
    mutant: z.object({ of: maybeText, change: text, isBenign: flag.optional(), killedBy: texts.optional() }),
  } satisfies ShapeOf<GradeDetails>)
  .partial();

const check = z.object({
  name: text,
  kind: z.enum(CHECK_KINDS),
  passed: flag.nullable(),
  counts: flag,
  expected: z.unknown().optional(),
  found: z.unknown().optional(),
  message: text.optional(),
  detail: text.optional(),
  step: text.optional(),
  passedBefore: flag.optional(),
  actor: z.literal('user').optional(),
  compared: texts.optional(),
  isWrite: flag.optional(),
  reachedBy: z.enum(['actions', 'only-actions']).optional(),
} satisfies ShapeOf<Check>);

const artifact = z.object({ name: text, kind: z.enum(ARTIFACT_KINDS), text } satisfies ShapeOf<Artifact>);

const grade = z.object({
  labels: labels.extend({ case: text }),
  grader: text,
  verdict: z.enum(VERDICTS),
  score: z.number().nullable(),
  scores: z.record(text, z.number()),
  reason: maybeText,
  output: maybeText,
  error: maybeText,
  latencyMs: figure,
  costUsd: figure,
  tokens,
  startedAt: maybeTime,
  sessionId: maybeText,
  trajectory: maybeText,
  metadata: z.record(text, text).optional(),
  details: details.optional(),
  expected: text.optional(),
  checks: z.array(check).optional(),
  artifacts: z.array(artifact).optional(),
  origin: origin.extend({
    runId: maybeText,
    filedAs: z.object({ suite: text, model: text, batch: text }),
    listsOnlyPassed: flag.optional(),
    ownVerdict: z.object({ verdict: z.enum(OWN_VERDICTS), reason: text, author: text.optional() }).optional(),
    reviews,
  }),
} satisfies ShapeOf<Grade, 'line' | 'modelFallback'>);

export const exportRecord = z.discriminatedUnion('type', [
  z.object({ type: z.literal('part'), ...part }),
  z.object({ type: z.literal('step'), runId: text, step, input: body, output: body }),
  z.object({ type: z.literal('result'), grades: z.array(grade) }),
  z.object({ type: z.literal('end'), records: z.int() }),
]);

export type ExportRecord = z.infer<typeof exportRecord>;
