// A job's folder holds far more than its results: the agent's own logs beside their ATIF copy, each request, the
// verifier's reports. Read as they are, those would count every attempt several times.
import { getOrAdd } from '../../model/collections';
import { HARBOR_TRAJECTORY, type InTrial, trialOf, withSlashes } from './trial-folders';

interface Found {
  name: string;
  path: string;
  isFound: boolean;
  file?: string;
  open(): AsyncIterable<Buffer>;
}

/** Undefined where files arrive singly, so that nothing is known of their neighbours. */
type Has = (path: string) => boolean | undefined;

const parentOf = (path: string): string => path.replace(/[\\/]?[^\\/]*$/, '');
const beside = (path: string, name: string): string => path.replace(/[^/]*$/, name);

async function* joined(parts: Found[]): AsyncGenerator<Buffer> {
  for (const part of parts) {
    yield* part.open();
    yield Buffer.from('\n');
  }
}

function isSideFile({ tool, folder, inner }: InTrial, has: Has): boolean {
  if (tool === 'SWE-bench') return inner !== 'report.json';
  if (tool === 'Terminal-Bench') return inner !== 'results.json' || has(beside(parentOf(folder), inner)) !== false;
  // `owner__project` fits the pattern too, so it takes Harbor's own files or a random-looking suffix to be sure.
  const isHarbors = has(`${folder}/trial.log`) || (has(`${folder}/result.json`) ?? /[A-Z]/.test(folder.slice(-6)));
  if (!isHarbors || inner === 'result.json' || /(?:^|\/)agent\/trajectory(?:\.[^/]+)?\.json$/.test(inner)) return false;
  // With no ATIF copy, the agent's own log is the trajectory.
  const isOwnLog = inner.startsWith('agent/') && !/\/(?:episode-\d+|command-\d+|setup)\//.test(inner);
  return !isOwnLog || has(`${folder}/${HARBOR_TRAJECTORY}`) !== false;
}

/**
 * Joins files that are one report, and puts in place of all side files one input that fails with `refusal`.
 * A file that the user named is left as it is.
 */
export function sortOutJobFolders<Input extends Found>(inputs: Input[], refusal: (note: string) => Error): Input[] {
  const byPath = new Map(inputs.map((input) => [withSlashes(input.path), input]));
  const has: Has = (path) => (inputs.length > 1 ? byPath.has(path) : undefined);
  // A run's folder is known by its lock file or, where that was left out, by its trials.
  const runFolders = new Set(
    [...byPath.keys()].flatMap((path) => {
      const trial = trialOf(path);
      if (trial?.tool === 'Terminal-Bench') return parentOf(parentOf(trial.folder));
      return /(?:^|\/)tb\.lock$/.test(path) ? parentOf(path) : [];
    }),
  );
  const isTerminalBenchRun = (path: string) =>
    runFolders.has(parentOf(path)) && ['results.json', 'run_metadata.json'].every((name) => has(beside(path, name)));
  const reportsByModel = new Map<string, Input[]>();
  const sideFiles: Input[] = [];
  const kept = inputs.flatMap((input) => {
    if (!input.isFound) return [input];
    const path = withSlashes(input.path);
    const trial = trialOf(path);
    if (trial?.tool === 'SWE-bench' && !isSideFile(trial, has) && inputs.length > 1) {
      // Two models' reports on one instance can be the same bytes, so a model's folder is one source.
      const reports = getOrAdd(reportsByModel, parentOf(trial.folder), () => []);
      const place = { name: parentOf(parentOf(input.name)) || input.name, path: parentOf(trial.folder) };
      return reports.push(input) > 1 ? [] : [{ ...input, ...place, file: undefined, open: () => joined(reports) }];
    }
    if (path.endsWith('/results.json') && isTerminalBenchRun(path)) {
      const parts = [byPath.get(beside(path, 'run_metadata.json')) ?? [], input].flat();
      return [{ ...input, file: undefined, open: () => joined(parts) }];
    }
    if (!(trial ? isSideFile(trial, has) : isTerminalBenchRun(path))) return [input];
    sideFiles.push(input);
    return [];
  });
  const [first] = sideFiles;
  if (!first) return kept;
  const others = sideFiles.length > 1 ? `, as are ${sideFiles.length - 1} more` : '';
  const open = () => {
    throw refusal(`a side file of an eval job${others}`);
  };
  return [...kept, { ...first, file: undefined, open }];
}
