// Whether one rule matches all that another does, for reviews and suggestions alike.
import type { RuleList } from '../../model/policy';
import { isPresent, memoize } from '../../util/collections';
import { decide } from './decide';
import { parseMcpName } from './facts';
import { commandMatcher, hostMatcher, pathMatcher, pathPattern, toolMatcher } from './matchers';
import { type Place, SOME_HOME, SOME_PROJECT } from './places';
import { NO_RULES } from './policy';
import { isBare, parseRule, type Rule } from './rule';
import { RuleSet } from './rule-set';

/** Text that no rule spells out, so that only a wildcard matches it. */
const ANY = '\uE002';
const SOMEWHERE: Place = { cwd: '/\uE003', anchor: '/\uE003', home: '/\uE004' };

/** Every rule is compared with every other, so each is compiled once. */
const perRule = <T>(compile: (rule: Rule) => T) => memoize(compile);

/** Tests a command, a host, a path or a type of subagent. */
const getMatcher = perRule((rule): ((example: string) => boolean) => {
  const content = rule.content ?? '';
  if (rule.tool === 'Bash') return commandMatcher(content).matches;
  if (rule.tool === 'WebFetch') return hostMatcher(content);
  if (!isFileRule(rule)) return (example) => example === content;
  const matches = pathMatcher(rule, []);
  return (example) => matches(example, SOMEWHERE, []);
});

/** The most general things that a rule matches. */
const getExamples = perRule((rule) => listCandidates(rule).filter(getMatcher(rule)));

const isFileRule = ({ tool }: Rule): boolean => tool === 'Read' || tool === 'Edit';

function listCandidates(rule: Rule): string[] {
  const content = rule.content ?? '';
  if (rule.tool === 'Bash') {
    const text = content.replace(/:\*$/, ' *');
    return [text.replaceAll('*', ANY), text.replace(/ ?\*$/, '')];
  }
  if (rule.tool === 'WebFetch') {
    const host = content.replace(/^domain:/, '').toLowerCase();
    return [host.replace(/^\*(?=\.|$)/, `${ANY}.${ANY}`).replaceAll('*', ANY)];
  }
  if (!isFileRule(rule)) return [content];
  if (/(?<!\\)[[?]/.test(content)) return [];
  const { root, pattern } = pathPattern(rule);
  const path = pattern
    .replace(/^\/|\/$/g, '')
    .replace(/\\(.)|\*\*?/g, (stars, escaped?: string) => escaped ?? (stars === '*' ? ANY : `${ANY}/${ANY}`));
  const from = root === 'disk' ? '' : SOMEWHERE[root];
  return [path, `${path}/${ANY}`, `${ANY}/${path}`, `${ANY}/${path}/${ANY}`].map((example) => `${from}/${example}`);
}

/** An exact rule also allows what no wildcard does, such as a compound line or `find -exec`. */
function needsExactRule({ tool, list, content }: Rule, wide: Rule): boolean {
  if (tool !== 'Bash' || list !== 'allow' || wide.list !== 'allow' || !commandMatcher(content ?? '').isExact)
    return false;
  const setting = { cwd: SOME_PROJECT, home: SOME_HOME, mode: 'default' };
  const alone = new RuleSet({ ...NO_RULES, allow: [wide.text] });
  return decide(alone, { tool, target: content }, setting).decision !== 'allow';
}

/** Whether `wide` matches everything that `narrow` does. A negation among `rules` may take paths back out. */
export function covers(wide: Rule, narrow: Rule, rules: Rule[]): boolean {
  if (isBare(wide)) {
    // `Edit(path)` reaches Write and `Read(path)` Grep, which the bare names do not.
    if (isFileRule(narrow) && !isBare(narrow) && wide.tool !== '*') return false;
    return toolMatcher(wide)(parseMcpName(narrow.tool)?.name === null ? `${narrow.tool}__*` : narrow.tool);
  }
  if (wide.tool !== narrow.tool || isBare(narrow)) return false;
  const examples = getExamples(narrow);
  if (examples.length === 0 || !examples.every(getMatcher(wide))) return false;
  if (isFileRule(narrow)) return !rules.some(({ list, content }) => list === wide.list && content?.startsWith('!'));
  return !needsExactRule(narrow, wide);
}

/** Gives, for the text of an allow rule, another among `texts` that matches all that it does. */
export function makeCoverFinder(list: RuleList, texts: string[]): (narrow: string) => string | undefined {
  const rules = texts.map((text) => parseRule(list, text)).filter(isPresent);
  return (text) => {
    const narrow = parseRule('allow', text);
    const isOther = (wide: Rule) => wide.text !== text || list !== 'allow';
    return narrow ? rules.find((wide) => isOther(wide) && covers(wide, narrow, rules))?.text : undefined;
  };
}
