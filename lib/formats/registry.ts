import { claudeStream } from './claude/stream';
import { claudeSubagentMeta } from './claude/subagent-meta';
import { claudeTranscript } from './claude/transcript';
import type { Format } from './format';
import { csvRows, jsonRows } from './rows/rows';

/** The first to recognise a file reads it. Plain rows accept almost any table, so they come last. */
export const FORMATS: Format[] = [claudeTranscript, claudeStream, claudeSubagentMeta, jsonRows, csvRows];
