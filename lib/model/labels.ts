export const LABEL_NAMES = ['suite', 'case', 'model', 'variant', 'batch'] as const;
export type LabelName = (typeof LABEL_NAMES)[number];

/** Labels given by a flag or a file. Missing ones get fallbacks when the source is stored. */
export type Labels = Partial<Record<LabelName, string>> & { trial?: number; tags?: string[] };

/** Merges two sets of labels: `over` wins, and tags are combined. */
export function overlayLabels(under: Labels, over: Labels): Labels {
  const labels: Labels = {};
  for (const name of LABEL_NAMES) {
    const value = over[name] ?? under[name];
    if (value !== undefined) labels[name] = value;
  }
  const trial = over.trial ?? under.trial;
  if (trial !== undefined) labels.trial = trial;
  if (under.tags?.length || over.tags?.length)
    labels.tags = [...new Set([...(under.tags ?? []), ...(over.tags ?? [])])].sort();
  return labels;
}

/** The tag of a prompt mutant's runs and results, by which rankings and gates leave them out. */
export const MUTANT_TAG = 'mutant';
