/** Paths in recordings come from any system, so both separators count and `node:path` is of no use. */
export const splitPath = (path: string): string[] => path.split(/[\\/]+/).filter((part) => part && part !== '.');

export function baseName(path: string): string {
  let start = path.length;
  while (start > 0 && path[start - 1] !== '/' && path[start - 1] !== '\\') start--;
  const last = path.slice(start);
  return last && last !== '.' ? last : (splitPath(path).at(-1) ?? path);
}

/** Folders that an import does not enter. */
export const SKIPPED_FOLDERS = new Set(['node_modules', '.git', '__pycache__', '.venv']);

export const isAbsolute = (path: string): boolean => /^(?:[\\/]|[a-z]:[\\/])/i.test(path);

/** Segments with `..` resolved. */
export function resolveSegments(path: string): string[] {
  const kept: string[] = [];
  for (const part of splitPath(path)) {
    if (part === '..') kept.pop();
    else kept.push(part);
  }
  return kept;
}

/** A file's name without its data extensions. The `.5` of `grok-4.5` is not one. */
export function getFileStem(path: string): string {
  const name = baseName(path);
  return name.replace(/(?:\.(?:jsonl?|ndjson|csv|tsv|txt|log|gz|zip|tar|tgz|parquet|xlsx))+$/i, '') || name;
}

/** Rewrites paths under a run's folder as relative to it, wherever they stand in the text. */
export function relativeTo(cwd: string | null, text: string): string {
  const folder = cwd?.replace(/[\\/]+$/, '');
  if (!folder || !text.includes(folder)) return text;
  if (text === folder) return '.';
  const separator = folder.includes('\\') ? '\\' : '/';
  return text.split(folder + separator).reduce((done, rest) => {
    // In `/backup/home/me/x` the folder `/home/me` is the tail of another path.
    const isTail = /[\w.~-]$/.test(done);
    const isBare = rest === '' || /^[\s"';&|)]/.test(rest);
    return done + (isTail ? folder + separator : isBare ? `.${separator}` : '') + rest;
  });
}
