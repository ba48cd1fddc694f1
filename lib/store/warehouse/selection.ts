// A filter as PostgreSQL, over `facts`. It selects what ../selection.ts does in a store, or refuses the term.
import { type SQL, sql } from 'drizzle-orm';
import type { NameField } from '../../filter/fields';
import type { Filter, Term } from '../../filter/parse';
import { isGroup } from '../../filter/tree';
import { foldToolNames } from '../../filter/values';
import { KINDS } from '../../model/cause';
import { toNanos } from '../../model/money';
import { UserError } from '../../util/errors';
import { expandModelNames } from '../model-names';
import { cleanText } from './cells';
import { array, column } from './connect';

const any = (conditions: SQL[]): SQL => (conditions.length ? sql`(${sql.join(conditions, sql` or `)})` : sql`false`);

export function refuse(what: string, advice = "Ask the store's own Spoor."): never {
  throw new UserError(`The warehouse can't answer ${what}. ${advice}`);
}

const isPattern = (value: string, isExact: boolean): boolean => !isExact && value.includes('*');

const matchNames = (value: SQL, values: string[], isExact: boolean): SQL =>
  any(
    values.map((one) =>
      isPattern(one, isExact)
        ? sql`${value} like ${one.replace(/[\\%_]/g, '\\$&').replaceAll('*', '%')}`
        : sql`${value} = ${one}`,
    ),
  );

const matchMarks = (field: string, values: string[], isExact: boolean): SQL =>
  values.some((value) => isPattern(value, isExact))
    ? sql`exists (select from jsonb_array_elements_text(marks -> ${field}::text) mark where ${matchNames(sql`mark`, values, false)})`
    : sql`(marks -> ${field}::text) ?| ${array(values)}`;

function nameCondition(field: NameField, values: string[], isExact: boolean, models: string[]): SQL {
  const matches = (value: SQL, among: string[]) => matchNames(value, among, isExact);
  const hasMark = (name: string, among: string[]) => matchMarks(name, among, isExact);
  const toModels = () => (isExact ? values : expandModelNames(models, values));
  switch (field) {
    case 'store':
    case 'suite':
    case 'case':
    case 'variant':
    case 'project':
    case 'verdict':
    case 'ending':
    case 'mode':
    case 'kind':
      return matches(column(field), values);
    case 'batch': {
      const relative = values.find((value) => value === 'latest' || value === 'previous');
      if (relative && !isExact)
        refuse(`batch:${relative}`, 'Each store has its own order of batches, so name the batch.');
      return matches(sql`batch`, values);
    }
    case 'model':
      return matches(sql`model`, toModels());
    case 'uses':
      return hasMark(field, toModels());
    case 'status':
      return any([matches(sql`status`, values), ...(values.includes('errored') ? [sql`verdict = 'errored'`] : [])]);
    case 'group':
      return matches(sql`cause`, values);
    case 'fault':
      return sql`kind = any(${array(KINDS.filter(({ fault }) => values.includes(fault)).map(({ kind }) => kind))})`;
    case 'meta':
      return sql`exists (select from jsonb_array_elements(metadata) own, jsonb_each_text(own)
        entry where ${matches(sql`entry.key || '=' || entry.value`, values)})`;
    case 'tool':
    case 'ran':
    case 'error':
    case 'denied':
    case 'unanswered':
      if (!isExact) return hasMark(field, foldToolNames(values));
      return field === 'tool'
        ? hasMark('tool_name', values)
        : refuse(`${field}==`, `Use ${field}:, which takes any letter case.`);
    case 'has':
    case 'broke':
    case 'contract':
    case 'command':
    case 'did':
    case 'user_tool':
    case 'tag':
    case 'refused':
    case 'missed':
    case 'review':
    case 'moved_from':
    case 'model_label':
    case 'id':
      return hasMark(field, values);
    case 'cause':
      return refuse('cause:', 'It has the groups of today alone, so use group: with the same id.');
    default:
      return refuse(`${field}:`);
  }
}

function condition(term: Term, models: string[]): SQL {
  switch (term.kind) {
    case 'name':
      return nameCondition(term.field, term.values.map(cleanText), term.isExact, models);
    case 'time':
      return term.field === 'before' ? sql`before < ${term.time}` : sql`after >= ${term.time}`;
    case 'number': {
      const amounts = term.values.map((value) => (term.field === 'cost' ? toNanos(value) : value));
      return any(amounts.map((amount) => sql`${column(term.field)} ${sql.raw(term.comparison)} ${amount}`));
    }
    case 'text':
      return refuse(`a search for "${term.text}"`);
    default:
      return refuse(`${term.kind}:`);
  }
}

/** `models` are the names of all the stores' models, which a short name may stand for. */
export function selectFacts(filter: Filter, models: string[]): SQL {
  // An unknown value matches no term, so it matches every negated one.
  const conditions = filter.map((term) => {
    const holds = isGroup(term)
      ? any(term.options.map((option) => selectFacts(option, models)))
      : condition(term, models);
    return term.negated ? sql`not coalesce(${holds}, false)` : holds;
  });
  return conditions.length ? sql`(${sql.join(conditions, sql` and `)})` : sql`true`;
}
