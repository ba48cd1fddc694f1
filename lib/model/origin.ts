// An export holds copies of imported data. Each names its source, and is active only while that source is absent.
import type { Labels } from './labels';
import type { ModelNote, Note, OwnVerdict } from './notes';
import type { Review } from './review';
import type { KeptScanLabel } from './scans';
import type { Fallbacks } from './source';

export const EXPORT_FORMAT = 'spoor-export';

export interface Origin {
  /** The id and hash of the source that first held it. */
  id: string;
  hash: string;
  /** Its number among that source's fragments or rows. */
  place: number;
  name: string;
  path: string;
  importedAt: number;
  /** The labels that flags gave when that source was imported. */
  flagged: Labels;
}

export interface FragmentOrigin extends Origin {
  runId: string;
  aliases: string[];
  fallbacks: Fallbacks;
  /** Copied into the user's notes when the export is first imported, and ignored afterwards. */
  notes?: Note[];
  modelNotes?: ModelNote[];
  scanLabels?: KeptScanLabel[];
  reviews?: Review[];
}

export interface GradeOrigin extends Origin {
  runId: string | null;
  /** The labels that it was stored under, explicit or fallback. */
  filedAs: { suite: string; model: string; batch: string };
  listsOnlyPassed?: boolean;
  /** Copied once on import, like `notes`. */
  ownVerdict?: OwnVerdict;
  reviews?: Review[];
}
