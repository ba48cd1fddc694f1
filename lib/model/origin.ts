// An export holds copies of what files said. Each copy names its file, so that it counts only where that file is absent.
import type { Labels } from './labels';
import type { Note, OwnVerdict } from './notes';
import type { Fallbacks } from './source';

export const EXPORT_FORMAT = 'spoor-export';

export interface Origin {
  /** The id and hash of the source that first held it. */
  id: string;
  hash: string;
  /** Its number among that source's parts or rows. */
  place: number;
  name: string;
  path: string;
  importedAt: number;
  /** What flags said when that source was imported. */
  flagged: Labels;
}

export interface PartOrigin extends Origin {
  runId: string;
  aliases: string[];
  fallbacks: Fallbacks;
  /** Handed to the user when the export is imported, and not read again. */
  notes?: Note[];
}

export interface GradeOrigin extends Origin {
  runId: string | null;
  /** The labels that it was filed under, stated or not. */
  filedAs: { suite: string; model: string; batch: string };
  listsOnlyPassed?: boolean;
  /** Handed over as notes are. */
  ownVerdict?: OwnVerdict;
}
