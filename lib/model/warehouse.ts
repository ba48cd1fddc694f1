// What a store pushes to a warehouse beside the documented tables, so that filters and Explore work there.
import type { AttributeName, AttributeValue, Sums } from './explore';

/** Those of which a run or result has at most one value. */
export const SINGLE_ATTRIBUTES = [
  'model',
  'suite',
  'case',
  'variant',
  'batch',
  'project',
  'status',
  'verdict',
  'mode',
  'ending',
  'cause',
  'kind',
  'trial',
  'quarter',
] as const satisfies AttributeName[];

/** What a filter compares. A result has the calls, steps and errors of its run. */
export const AMOUNTS = ['cost', 'duration', 'tokens', 'score', 'calls', 'steps', 'errors', 'before', 'after'] as const;

export type Addends = Omit<Sums, 'values' | 'unit' | 'cases'>;

/** One run or result as filters and Explore see it. It holds no transcript text. */
export interface Facts {
  id: string;
  isRun: boolean;
  attributes: Record<(typeof SINGLE_ATTRIBUTES)[number], AttributeValue>;
  amounts: Record<(typeof AMOUNTS)[number], number | null>;
  /** By filter field, the values that select it. */
  marks: Record<string, string[]>;
  /** A result's own, or that of each of a run's results. */
  metadata: Record<string, string>[];
  unit: Sums['unit'];
  /** What it adds to the sums of its group. */
  adds: Addends;
}

/** Digests that change whenever what is pushed of a run or result does. */
export interface Stamps {
  /** Of its own row and its facts. */
  stamp: string;
  /** Of its calls or checks, which can be read only by unpacking the run. */
  contentStamp: string;
}

/** What holds for a store as a whole. */
export interface Catalogue {
  models: string[];
  metadataKeys: string[];
  /** Those that the most runs called come first. */
  tools: string[];
  features: string[];
  /** A group's name quotes transcripts, so it is null unless text is pushed. */
  causes: { id: string; kind: string; name: string | null }[];
}

export interface PushedStore {
  name: string;
  /** Tells two stores apart that ask for one name. */
  identity: string;
  /** Where its server is. */
  url: string | null;
  hasText: boolean;
  /** When a push last finished. */
  pushedAt: number | null;
  /** A push has changed some rows and has not finished. */
  isPartial: boolean;
  catalogue: Catalogue;
}
