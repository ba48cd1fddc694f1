// What importing needs of the store. Pages never call these.
import { sourceBytes, sourceBytesFrom } from '../read/bodies';
import {
  carriesLabels,
  deletedSourceAt,
  getSource,
  isBatchTaken,
  sourceCounts,
  sourceIds,
  sourcesLike,
  sourcesStamped,
  sourcesToWipe,
} from '../read/sources';
import { addAlias, commitSources, growSource, restamp } from '../write/commit';
import { beginSource, writePending } from '../write/pending';
import { dropCopy, purge } from '../write/purge';
import { endRunning, keepRunning } from '../write/running';
import { dropSource, supersede } from '../write/supersede';
import { abandonSource, sweep } from '../write/sweep';
import { indexText, isIndexOrphaned } from '../write/text-index';

export type { DeletedSource, StoredSource } from '../read/sources';
export type { Commit, Findings, Showing } from '../write/commit';
export type { SourceDraft } from '../write/pending';

export const importQueries = {
  getSource,
  sourceIds,
  sourcesLike,
  sourcesStamped,
  sourcesToWipe,
  deletedSourceAt,
  sourceCounts,
  carriesLabels,
  isBatchTaken,
  isIndexOrphaned,
  sourceBytes,
  sourceBytesFrom,
};

export const importSteps = {
  beginSource,
  writePending,
  commitSources,
  growSource,
  abandonSource,
  addAlias,
  restamp,
  supersede,
  dropSource,
  indexText,
  keepRunning,
  endRunning,
  sweep,
  dropCopy,
  purge,
};
