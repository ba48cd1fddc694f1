// A filter as SQL, over the `runs` table and over the `results` table.
import { type SQL, sql } from 'drizzle-orm';
import { RELATIVE_BATCHES } from '../filter/edit';
import type { NameField, NumberField } from '../filter/fields';
import { type Filter, parseFilter, type Term } from '../filter/parse';
import { type Clause, isGroup, keepLeaves } from '../filter/tree';
import { toNanos } from '../model/money';
import { PERSON_GRADER } from '../model/result';
import { systemTimeZone } from '../util/calendar';
import { UserError } from '../util/errors';
import { listNewestBatches } from './batches';
import { spentCondition, tookCondition } from './call-terms';
import { causeCondition } from './cause-terms';
import type { Db } from './db';
import { hasRow, throughRun } from './linked-rows';
import { resolveModelNames } from './model-names';
import { MODEL_LABELS } from './model-notes';
import { any, matches, matchesTool, type Names } from './name-terms';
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
  if (term.kind === 'name') return nameCondition(table, term.field, term);
  if (term.kind === 'took') {
    const took = tookCondition(db, term, term.isExact);
    return table === 'runs' ? took : throughRun(took);
  }
  if (term.kind === 'spent') return any(term.spends.map((spend) => spentCondition(db, table, spend, term.isExact)));
  if ('filter' in term) {
    const { runs, results } = selectTerms(db, term.filter);
    const graded = sql`results where verdict in ('passed', 'failed', 'errored') and ${results}`;
    return sameCaseCondition(table, term.kind === 'paired' ? sql`runs where ${runs}` : graded);
  }
  if (term.kind === 'time') {
    if (term.field === 'before') return sql`${column('started_at')} < ${term.time}`;
    return sql`${column(table === 'runs' ? 'ended_at' : 'started_at')} >= ${term.time}`;
  }
  if (table === 'results' && ['calls', 'steps', 'errors'].includes(term.field))
    return throughRun(condition(db, 'runs', term));
  const amounts = term.values.map((value) => (term.field === 'cost' ? toNanos(value) : value));
  return any(amounts.map((amount) => sql`${column(NUMBER_COLUMNS[term.field])} ${sql.raw(term.comparison)} ${amount}`));
}

/** As in a comparison, the suite's name is ignored where the others are all of one suite. */
function sameCaseCondition(table: Table, others: SQL): SQL {
  const [suite, name] = [sql.raw(`${table}.suite`), sql.raw(`${table}."case"`)];
  return sql`(case when (select count(distinct suite) from ${others}) > 1
    then (${suite}, ${name}) in (select suite, "case" from ${others})
    else ${name} in (select "case" from ${others}) end)`;
}

const hasAttribute = (field: string, names: Names): SQL =>
  hasRow('run_marks', sql`field = ${field} and ${matches(sql`value`, names)}`);

export function refuseStore(): never {
  throw new UserError(
    'Only a warehouse has several stores: use `store` with --warehouse, or on Explore under "All stores".',
  );
}

function nameCondition(table: Table, field: NameField, names: Names): SQL {
  const { values } = names;
  const own = (name: string, among = names) => matches(sql.raw(`${table}."${name}"`), among);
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
      const missed = sql`from failures, json_each(missed_checks) where ${matches(sql`value`, names)}`;
      const ofRun = sql`in (select run_id ${missed})`;
      return table === 'runs'
        ? sql`runs.id ${ofRun}`
        : sql`(results.run_id ${ofRun} or results.id in (select result_id ${missed}))`;
    }
    case 'meta': {
      const described = sql`exists (select 1 from json_each(results.metadata) where ${matches(sql`key || '=' || value`, names)})`;
      return table === 'results' ? described : sql`runs.id in (select run_id from results where ${described})`;
    }
    case 'status':
      return values.includes('errored') ? any([own('status'), own('verdict', { values: ['errored'] })]) : own('status');
  }
  if (table === 'runs') return runCondition(field, names);
  const ofRun = throughRun(runCondition(field, names));
  switch (field) {
    case 'project':
      return own('suite');
    case 'uses':
      return any([ofRun, sql`(results.run_id is null and ${own('model')})`]);
    case 'tag':
      return any([ofRun, sql`exists (select 1 from json_each(results.tags) where ${matches(sql`value`, names)})`]);
    case 'source':
      return any([ofRun, sql`results.id in (${sourceResultIds(names)})`]);
    case 'id':
      return any([ofRun, own('uid')]);
    case 'has':
      return any(values.map(hasFeature));
    default:
      return ofRun;
  }
}

const readySources = (names: Names): SQL =>
  sql`select id from sources where +state = 'ready' and ${matches(sql`uid`, names)}`;
const sourceResultIds = (names: Names): SQL =>
  sql`select result_id from grades where source_id in (${readySources(names)})`;

/** What a result can have by itself, with or without a run. */
const RESULT_FEATURES: Record<string, SQL> = {
  result: sql`1`,
  unpriced: sql`(results.cost is null and results.total_tokens is not null)`,
  override: sql`results.grader = ${PERSON_GRADER}`,
};

function hasFeature(value: string): SQL {
  // A result may state the cost that its run lacks.
  if (value === 'unknown-cost') return sql`(results.cost is null or results.cost_is_partial)`;
  return any([throughRun(runCondition('has', { values: [value] })), RESULT_FEATURES[value] ?? sql`0`]);
}

const COUNTED_FEATURES: Record<string, SQL> = {
  error: sql`runs.tool_errors > 0`,
  denial: sql`runs.denied_calls > 0`,
  result: sql`runs.result_id is not null`,
  run: sql`1`,
  'unknown-cost': sql`(runs.cost is null or runs.cost_is_partial)`,
};

function runCondition(field: NameField, names: Names): SQL {
  const { values } = names;
  const called = (having: SQL) =>
    hasRow(
      'run_tools',
      sql`tool in (select tool from tool_totals where ${matchesTool(sql`tool`, names)}) and ${having}`,
    );
  switch (field) {
    case 'has':
      return any(values.map((value) => COUNTED_FEATURES[value] ?? hasAttribute('has', { values: [value] })));
    case 'broke':
    case 'command':
    case 'did':
    case 'user_tool':
    case 'tag':
      return hasAttribute(field, names);
    case 'tool':
      return called(sql`1`);
    case 'ran':
    case 'denied':
    case 'unanswered':
      return called(sql.raw(`${field} > 0`));
    case 'error':
      return called(sql`errored > 0`);
    case 'contract':
      return sql`runs.id in (select run_id from contract_checks, json_each(standings) where ${matches(sql`key || '=' || value`, names)})`;
    case 'model_label':
      return sql`runs.uid in (select run_uid from ${MODEL_LABELS} where ${matches(sql`value`, names)})`;
    case 'scan':
      return sql`runs.uid in (select run_uid from scan_labels where ${matches(sql`scan || '=' || label`, names)} or scan in ${values})`;
    case 'refused':
      return sql`runs.id in (select run_id from refused_calls where refused_by in ${values})`;
    case 'offered':
      return sql`runs.toolset_id in (select toolsets.id from toolsets, json_each(tools) where ${matchesTool(sql`value`, names)})`;
    case 'uses':
      return hasRow('run_usage', matches(sql`model`, names));
    case 'source':
      return any([
        sql`runs.uid in (select run_uid from parts where source_id in (${readySources(names)}))`,
        sql`runs.id in (select run_id from results where id in (${sourceResultIds(names)}))`,
      ]);
    case 'id':
      return any([matches(sql`runs.uid`, names), matches(sql`runs.external_id`, names)]);
    default:
      return matches(sql.raw(`runs."${field}"`), names);
  }
}

/** Replaces the names that depend on the store. `outer` are the clauses beside the groups that hold these. */
function resolveNames(db: Db, clauses: Filter, outer: Filter): Filter {
  return clauses.map((clause): Clause<Term> => {
    const beside = [...outer, ...clauses.filter((other) => other !== clause)];
    if (isGroup(clause))
      return { ...clause, options: clause.options.map((option) => resolveNames(db, option, beside)) };
    if (clause.kind === 'name' && clause.isExact) return clause;
    if (clause.kind === 'name' && (clause.field === 'model' || clause.field === 'uses'))
      return { ...clause, values: resolveModelNames(db, clause.values) };
    return resolveBatchTerm(db, clause, beside);
  });
}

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
