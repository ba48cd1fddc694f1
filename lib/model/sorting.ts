export const RUN_SORTS = [
  'time',
  'status',
  'title',
  'model',
  'suite',
  'batch',
  'project',
  'score',
  'calls',
  'errors',
  'tokens',
  'cost',
  'duration',
] as const;
export type RunSort = (typeof RUN_SORTS)[number];

export interface RunOrder {
  sort?: RunSort;
  /** Descending unless said otherwise. Unknown values come last either way. */
  order?: 'asc' | 'desc';
}
