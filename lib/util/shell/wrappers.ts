/** Programs that run the rest of their line, with the options of theirs that take a value. */
const WRAPPERS = new Map(
  Object.entries<string[]>({
    timeout: ['-k', '-s', '--kill-after', '--signal'],
    nice: ['-n', '--adjustment'],
    stdbuf: ['-i', '-o', '-e'],
    env: ['-u', '-C'],
    sudo: ['-u', '-g', '-h', '-p', '-C', '-D'],
    doas: ['-u'],
    xargs: ['-n', '-I', '-P', '-d', '-L', '-s', '-a', '-E'],
    watch: ['-n'],
    time: [],
    nohup: [],
    command: [],
    builtin: [],
    exec: [],
  }),
);

export const programName = (program: string): string => program.slice(program.lastIndexOf('/') + 1);

export const isWrapper = (program: string): boolean => WRAPPERS.has(programName(program));

/** How many of the words belong to a wrapper such as `timeout 30` or `sudo -u me`; 0 if they start with none. */
export function wrapperLength(words: string[]): number {
  const name = programName(words[0] ?? '');
  const valued = WRAPPERS.get(name);
  if (!valued || (name === 'command' && /^-[vV]$/.test(words[1] ?? ''))) return 0;
  let length = 1;
  while (words[length]?.startsWith('-')) length += valued.includes(words[length] ?? '') ? 2 : 1;
  if (name === 'timeout') length++;
  return length < words.length ? length : 0;
}

/** The command that is run in the end, past assignments and wrappers. */
export function unwrapCommand(words: string[]): string[] {
  let rest = words;
  for (;;) {
    const length = /^[A-Za-z_]\w*=/.test(rest[0] ?? '') ? 1 : wrapperLength(rest);
    if (length === 0) return rest;
    rest = rest.slice(length);
  }
}
