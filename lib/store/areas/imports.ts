// What importing needs of the store. Pages never call these.
import { sourceBytes, sourceBytesFrom } from '../read/bodies';
import { carriesLabels, getSource, isBatchTaken, sourceCounts, sourceIds, sourcesLike } from '../read/sources';
import { abandonSource, addAlias, commitSource, sweep } from '../write/commit';
import { beginSource, writePending } from '../write/pending';

export type { StoredSource } from '../read/sources';
export type { Findings } from '../write/commit';
export type { PendingBatch, SourceDraft, StoredBody } from '../write/pending';

export const importQueries = {
  getSource,
  sourceIds,
  sourcesLike,
  sourceCounts,
  carriesLabels,
  isBatchTaken,
  sourceBytes,
  sourceBytesFrom,
};

export const importSteps = { beginSource, writePending, commitSource, abandonSource, addAlias, sweep };
