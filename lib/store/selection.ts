// A filter as SQL, over the `runs` table and over the `results` table.
import { type SQL, sql } from 'drizzle-orm';
import type { NameField, NumberField } from '../filter/fields';
import { type Filter, parseFilter, type Term } from '../filter/parse';
import { type Clause, isGroup, keepLeaves } from '../filter/tree';
import { toNanos } from '../model/money';
import { PERSON_GRADER } from '../model/result';
import { systemTimeZone } from '../util/calendar';
import { UserError } from '../util/errors';
import { listNewestBatches } from './batches';
import { causeCondition } from './cause-terms';
import type { Db } from './db';
import { hasRow, throughRun } from './linked-rows';
import { resolveModelNames } from './model-names';
import { MODEL_LABELS } from './model-notes';
import { textCondition } from './text-terms';

/** Which runs and results a query is about. */
export interface Scope {
  filter?: string;
  /** The zone in which the filter's dates are read and days are cut; this machine's if left out. */
  timeZone?: string;
}

export interface Selection {
  terms: Filter;
  isEverything: boolean;
  runs: SQL;
  results: SQL;
}

type Table = 'runs' | 'results';

export const buildSelection = (db: Db, { filter = '', timeZone }: Scope): Selection =>
  selectTerms(db, parseFilter(filter, timeZone ?? systemTimeZone()));

export function selectTerms(db: Db, typed: Filter): Selection {
  const terms = resolveNames(db, typed, []);
  return {
    terms: typed,
    isEverything: terms.length === 0,
    runs: where(db, 'runs', terms),
    results: where(db, 'results', terms),
  };
}

const any = (conditions: SQL[]): SQL => (conditions.length ? sql`(${sql.join(conditions, sql` or `)})` : sql`0`);

function where(db: Db, table: Table, terms: Filter): SQL {
  // An unknown value matches no term, so it matches every negated one.
  const conditions = terms.map((term) => {
    // Written as a plain null test, so that SQLite finds the few results with no run by index.
    if (table === 'results' && term.kind === 'name' && term.field === 'has' && term.values.join() === 'run')
      return term.negated ? sql`results.run_id is null` : sql`+results.run_id is not null`;
    const holds = isGroup(term)
      ? any(term.options.map((option) => where(db, table, option)))
      : condition(db, table, term);
    return term.negated ? sql`not coalesce(${holds}, 0)` : holds;
  });
  return conditions.length ? sql`(${sql.join(conditions, sql` and `)})` : sql`1`;
}

function matches(column: SQL, values: string[]): SQL {
  return any(
    values.map((value) =>
      value.includes('*') ? sql`${column} glob ${value.replace(/[[?]/g, '[$&]')}` : sql`${column} = ${value}`,
    ),
  );
}

/** Tool names match in any letter case. */
const matchesTool = (column: SQL, values: string[]): SQL =>
  matches(
    sql`lower(${column})`,
    values.map((value) => value.toLowerCase()),
  );

const NUMBER_COLUMNS: Record<NumberField, string> = {
  cost: 'cost',
  duration: 'duration_ms',
  tokens: 'total_tokens',
  score: 'score',
  trial: 'trial',
  calls: 'tool_calls',
  steps: 'steps',
  errors: 'tool_errors',
};

function condition(db: Db, table: Table, term: Term): SQL {
  const column = (name: string) => sql.raw(`${table}."${name}"`);
  if (term.kind === 'text') return textCondition(db, table, term.text);
  if (term.kind === 'name') return nameCondition(table, term.field, term.values);
  if (term.kind === 'took') return table === 'runs' ? tookCondition(term) : throughRun(tookCondition(term));
  if (term.kind === 'paired') return pairedCondition(table, selectTerms(db, term.filter).runs);
  if (term.kind === 'time') {
    if (term.field === 'before') return sql`${column('started_at')} < ${term.time}`;
    return sql`${column(table === 'runs' ? 'ended_at' : 'started_at')} >= ${term.time}`;
  }
  if (table === 'results' && ['calls', 'steps', 'errors'].includes(term.field))
    return throughRun(condition(db, 'runs', term));
  const amounts = term.values.map((value) => (term.field === 'cost' ? toNanos(value) : value));
  return any(amounts.map((amount) => sql`${column(NUMBER_COLUMNS[term.field])} ${sql.raw(term.comparison)} ${amount}`));
}

function tookCondition({ tool, from, to }: Term & { kind: 'took' }): SQL {
  return sql`exists (
    select 1 from call_times, json_each('[' || times || ']')
    where run_id = runs.id and ${tool === null ? sql`tool = ''` : sql`tool <> '' and ${matchesTool(sql`tool`, [tool])}`} and value >= ${from} and value < ${to})`;
}

/** As in a comparison, the suite's name is ignored where the other runs are all of one suite. */
const pairedCondition = (table: Table, others: SQL): SQL => {
  const [suite, name] = [sql.raw(`${table}.suite`), sql.raw(`${table}."case"`)];
  return sql`(case when (select count(distinct suite) from runs where ${others}) > 1
    then (${suite}, ${name}) in (select suite, "case" from runs where ${others})
    else ${name} in (select "case" from runs where ${others}) end)`;
};

const hasAttribute = (field: string, values: string[]): SQL =>
  hasRow('run_marks', sql`field = ${field} and ${matches(sql`value`, values)}`);

export function refuseStore(): never {
  throw new UserError(
    'Only a warehouse has several stores: use `store` with --warehouse, or on Explore under "All stores".',
  );
}

function nameCondition(table: Table, field: NameField, values: string[]): SQL {
  const own = (name: string, among = values) => matches(sql.raw(`${table}."${name}"`), among);
  switch (field) {
    case 'model':
    case 'suite':
    case 'case':
    case 'variant':
    case 'batch':
    case 'verdict':
      return own(field);
    case 'store':
      return refuseStore();
    case 'fault':
    case 'kind':
    case 'cause':
    case 'group':
    case 'sign':
    case 'review':
    case 'moved_from':
      return causeCondition(table, field, values);
    case 'missed': {
      const missed = sql`from failures, json_each(missed_checks) where ${matches(sql`value`, values)}`;
      const ofRun = sql`in (select run_id ${missed})`;
      return table === 'runs'
        ? sql`runs.id ${ofRun}`
        : sql`(results.run_id ${ofRun} or results.id in (select result_id ${missed}))`;
    }
    case 'meta': {
      const described = sql`exists (select 1 from json_each(results.metadata) where ${matches(sql`key || '=' || value`, values)})`;
      return table === 'results' ? described : sql`runs.id in (select run_id from results where ${described})`;
    }
    case 'status':
      return values.includes('errored') ? any([own('status'), own('verdict', ['errored'])]) : own('status');
  }
  if (table === 'runs') return runCondition(field, values);
  const ofRun = throughRun(runCondition(field, values));
  switch (field) {
    case 'project':
      return own('suite');
    case 'uses':
      return any([ofRun, sql`(results.run_id is null and ${own('model')})`]);
    case 'tag':
      return any([ofRun, sql`exists (select 1 from json_each(results.tags) where ${matches(sql`value`, values)})`]);
    case 'source':
      return any([ofRun, sql`results.id in (${sourceResultIds(values)})`]);
    case 'id':
      return any([ofRun, own('uid')]);
    case 'has':
      return any([ofRun, ...values.flatMap((value) => RESULT_FEATURES[value] ?? [])]);
    default:
      return ofRun;
  }
}

const readySources = (values: string[]): SQL =>
  sql`select id from sources where +state = 'ready' and ${matches(sql`uid`, values)}`;
const sourceResultIds = (values: string[]): SQL =>
  sql`select result_id from grades where source_id in (${readySources(values)})`;

/** What a result can have by itself, with or without a run. */
const RESULT_FEATURES: Record<string, SQL> = {
  result: sql`1`,
  unpriced: sql`(results.cost is null and results.total_tokens is not null)`,
  override: sql`results.grader = ${PERSON_GRADER}`,
};

const COUNTED_FEATURES: Record<string, SQL> = {
  error: sql`runs.tool_errors > 0`,
  denial: sql`runs.denied_calls > 0`,
  result: sql`runs.result_id is not null`,
  run: sql`1`,
};

function runCondition(field: NameField, values: string[]): SQL {
  const called = (having: SQL) =>
    hasRow(
      'run_tools',
      sql`tool in (select tool from tool_totals where ${matchesTool(sql`tool`, values)}) and ${having}`,
    );
  switch (field) {
    case 'has':
      return any(values.map((value) => COUNTED_FEATURES[value] ?? hasAttribute('has', [value])));
    case 'broke':
    case 'command':
    case 'did':
    case 'user_tool':
    case 'tag':
      return hasAttribute(field, values);
    case 'tool':
      return called(sql`1`);
    case 'ran':
    case 'denied':
    case 'unanswered':
      return called(sql.raw(`${field} > 0`));
    case 'error':
      return called(sql`errored > 0`);
    case 'contract':
      return sql`runs.id in (select run_id from contract_checks, json_each(standings) where ${matches(sql`key || '=' || value`, values)})`;
    case 'model_label':
      return sql`runs.uid in (select run_uid from ${MODEL_LABELS} where ${matches(sql`value`, values)})`;
    case 'scan':
      return sql`runs.uid in (select run_uid from scan_labels where ${matches(sql`scan || '=' || label`, values)} or scan in ${values})`;
    case 'refused':
      return sql`runs.id in (select run_id from refused_calls where refused_by in ${values})`;
    case 'offered':
      return sql`runs.toolset_id in (select toolsets.id from toolsets, json_each(tools) where ${matchesTool(sql`value`, values)})`;
    case 'uses':
      return hasRow('run_usage', matches(sql`model`, values));
    case 'source':
      return any([
        sql`runs.uid in (select run_uid from parts where source_id in (${readySources(values)}))`,
        sql`runs.id in (select run_id from results where id in (${sourceResultIds(values)}))`,
      ]);
    case 'id':
      return any([matches(sql`runs.uid`, values), matches(sql`runs.external_id`, values)]);
    default:
      return matches(sql.raw(`runs."${field}"`), values);
  }
}

/** Replaces the names that depend on the store. `outer` are the clauses beside the groups that hold these. */
function resolveNames(db: Db, clauses: Filter, outer: Filter): Filter {
  return clauses.map((clause): Clause<Term> => {
    const beside = [...outer, ...clauses.filter((other) => other !== clause)];
    if (isGroup(clause))
      return { ...clause, options: clause.options.map((option) => resolveNames(db, option, beside)) };
    if (clause.kind === 'name' && (clause.field === 'model' || clause.field === 'uses'))
      return { ...clause, values: resolveModelNames(db, clause.values) };
    return resolveBatchTerm(db, clause, beside);
  });
}

const RELATIVE_BATCHES = ['latest', 'previous'];

/** `batch:latest` is the latest batch of the suites named beside it, else of the whole store. */
function resolveBatchTerm(db: Db, term: Term, terms: Filter): Term {
  if (term.kind !== 'name' || term.field !== 'batch' || !term.values.some((value) => RELATIVE_BATCHES.includes(value)))
    return term;
  const suites = keepLeaves(terms, (other) => other.kind === 'name' && other.field === 'suite');
  const batches = listNewestBatches(db, where(db, 'runs', suites), where(db, 'results', suites));
  const resolve = (value: string) =>
    RELATIVE_BATCHES.includes(value) ? (batches[RELATIVE_BATCHES.indexOf(value)] ?? []) : value;
  return { ...term, values: term.values.flatMap(resolve) };
}
