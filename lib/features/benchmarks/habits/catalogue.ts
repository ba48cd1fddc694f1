// The habits that are tried. They are chosen without regard to which side a run is on, or the tests would not hold.
import { anyTerm } from '../../../filter/edit';
import { CAUSE_KINDS, type CauseKind } from '../../../model/cause';
import { PRACTICES } from '../../../model/practices';
import { distinct, groupBy } from '../../../util/collections';
import { plural } from '../../../util/numbers';
import { sortAscending } from '../../../util/percentile';
import { oneLine } from '../../../util/text';
import type { Habit, HabitKind, HabitRun, Trait } from './types';

const MAX_NAME_LENGTH = 100;
const QUARTILES = [0.25, 0.5, 0.75];

const SIGNAL_WORDS: Record<string, string> = {
  loop: 'Goes round in a loop',
  denial: 'Has a call denied',
  retry: 'Has a model call retried',
  compaction: 'Has its context compacted',
  'outside-write': 'Writes outside its folder',
  secret: 'Handles what looks like a secret',
  subagent: 'Starts a subagent',
};

const ENDING_WORDS: Record<string, string> = {
  max_turns: 'Reaches the limit on turns',
  max_budget: 'Reaches the limit on cost',
  api_error: 'Ends on an API error',
  error: 'Ends on an error',
  interrupted: 'Is interrupted',
  incomplete: 'Is cut off',
};

/** Shell plumbing, which says nothing about the work. */
const PLUMBING =
  /^(?:cd|pushd|popd|echo|printf|export|set|source|true|false|test|exit|pwd|env|xargs|head|tail|nl|wc|sort|uniq|cut|tr|tee)$/;
const PROGRAM = /^[a-z][\w.+-]*(?: [\w:-]+)?$/i;
/** Causes that say only that the attempt failed. */
const BARE_KINDS = ['unexplained', 'grader', 'failed-test'];

const code = (name: string): string => `\`${oneLine(name.replaceAll('`', "'"), MAX_NAME_LENGTH)}\``;
const isCauseKind = (kind: string): kind is CauseKind => Object.hasOwn(CAUSE_KINDS, kind);
const lookUp = (words: Record<string, string>, key: string) => (Object.hasOwn(words, key) ? words[key] : undefined);

/** `python3` and `python` are one habit, and tool names match in any letter case. */
function getSubject({ field, value }: Trait): string {
  if (field === 'command') return value.replace(/^(python|pip)[\d.]+(?= |$)/, '$1');
  return field === 'tool' || field === 'error' ? value.toLowerCase() : value;
}

function describeTrait(trait: Trait): [kind: HabitKind, description: string | false | undefined, family?: string] {
  const { field, value, title, kind = '' } = trait;
  switch (field) {
    case 'did':
      return ['order', lookUp(PRACTICES, value)];
    case 'tool':
      return ['tool', `Calls ${code(value)}`];
    case 'user_tool':
      return ['user-tool', `Has the user run ${code(value)}`];
    case 'command': {
      const name = getSubject(trait);
      return ['command', PROGRAM.test(name) && !PLUMBING.test(name) && `Runs ${code(name)}`, name.split(' ')[0]];
    }
    case 'error':
      return ['signal', `Gets an error from ${code(value)}`, 'errors'];
    case 'has':
      return ['signal', lookUp(SIGNAL_WORDS, value)];
    case 'broke':
      return ['signal', `Breaks the contract ${code(value)}`];
    case 'ending':
      return ['cause', lookUp(ENDING_WORDS, value)];
    case 'kind':
      return [
        'cause',
        isCauseKind(value) && !BARE_KINDS.includes(value) && `Fails with “${CAUSE_KINDS[value].title}”`,
        value,
      ];
    case 'group':
      return ['cause', !BARE_KINDS.includes(kind) && `Fails with “${title}”`, kind];
    default:
      return ['check', `Misses the check ${code(value)}`];
  }
}

export function listHabits(runs: readonly HabitRun[], traits: readonly Trait[]): Habit[] {
  const named = traits.filter(({ value }) => value !== '');
  const ofTraits = [...groupBy(named, (trait) => `${trait.field} ${getSubject(trait)}`)].flatMap(([key, own]) => {
    const [first] = own;
    const [kind, description, family] = first ? describeTrait(first) : [];
    if (!first || !kind || !description) return [];
    return {
      kind,
      name: first.title ?? (kind === 'command' ? getSubject(first) : first.value),
      description,
      term: anyTerm(
        first.field,
        own.map(({ value }) => value),
      ),
      family: family ?? key,
      runIds: new Set(own.flatMap(({ runIds }) => runIds)),
    };
  });
  return [...ofTraits, ...listLengthHabits(runs)].filter(({ runIds }) => runIds.size > 0 && runIds.size < runs.length);
}

/** Counts are cut at the quartiles of both sides together. */
function listLengthHabits(runs: readonly HabitRun[]): Habit[] {
  const cut = (field: 'steps' | 'calls' | 'errors', family: string, describe: (limit: number) => string) => {
    const sorted = sortAscending(runs.map((run) => run[field]));
    return distinct(QUARTILES.map((share) => sorted[Math.floor((sorted.length - 1) * share)] ?? 0)).map(
      (limit): Habit => ({
        kind: field === 'errors' ? 'signal' : 'steps',
        name: field,
        description: describe(limit),
        term: `${field}>${limit}`,
        family,
        runIds: new Set(runs.filter((run) => run[field] > limit).map(({ id }) => id)),
      }),
    );
  };
  return [
    ...cut('calls', 'length', (limit) => (limit ? `Makes more than ${plural(limit, 'tool call')}` : 'Calls a tool')),
    ...cut('steps', 'length', (limit) => `Takes more than ${plural(limit, 'step')}`),
    ...cut('errors', 'errors', (limit) =>
      limit ? `Gets more than ${plural(limit, 'tool error')}` : 'Gets a tool error',
    ),
  ];
}
