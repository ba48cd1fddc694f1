// Checks that the list behind each link of a page is what the link says. A figure that no rule here covers is a fault.
import { chosenValues } from '../../../lib/filter/edit';
import { groupBy, sumOf } from '../../../lib/util/collections';
import { findAmount, readLedger } from './amounts';
import { createLists, isList } from './lists';

const MAX_REQUESTS = 3;
const UNITS = { k: 1e3, M: 1e6, B: 1e9, '%': 0.01 };

/** Whether the first figure of a text, such as `~$1.20`, `3.4k` or `67%`, is this value rounded. */
function shows(text, value) {
  const [, bound, digits, fraction = '', unit] = /([<>])?(-?\d[\d,]*)(\.\d+)?([kMB%])?/.exec(text) ?? [];
  const scale = UNITS[unit] ?? 1;
  const step = 10 ** -Math.max(fraction.length - 1, 0) * scale;
  return Math.abs(Number(digits?.replaceAll(',', '') + fraction) * scale - value) <= step * (bound ? 1 : 0.501);
}

const isGraded = ({ verdict }) => ['passed', 'failed', 'errored'].includes(verdict);
const mean = (values) => sumOf(values, Number) / values.length;
const getPassRate = (items) => mean(items.filter(isGraded).map(({ verdict }) => verdict === 'passed'));
const getRateByCase = (items) =>
  mean(
    [...groupBy(items.filter(isGraded), (one) => JSON.stringify([one.case, one.model, one.variant])).values()].map(
      getPassRate,
    ),
  );
const listCosts = (items) => items.map(({ costUsd }) => costUsd).filter((cost) => cost !== null);

const COUNTED = /([\d,]+) (?:passing |graded )?(runs?|results?|attempts?|failures?|pass(?:es)?|failed|others?)\b/;
const MEASURED = /^(?:Mean |p\d+$|Points|Share|Tokens|.* tokens$)/;

/** What a link says that its list holds: a number of items, or a figure that can be worked out from them. */
function readClaim(link) {
  const { text, label, chart, figure, isFacet, heading, isInHead } = link;
  const column = link.column ?? '';
  const count = (said) => said && { said, isOfRuns: / runs?\b/.test(text) };
  if (isFacet) return { said: /[\d,]+$/.exec(label)[0], isOfRuns: true };
  if (figure) return count(text.slice(figure.length));
  if (chart?.endsWith('histogram')) return { said: label.split(': ').at(-1), isOfRuns: true };
  if (chart === 'Pass rate by batch') return { said: label.split(': ').at(-1), measure: getRateByCase };
  if (chart?.startsWith('Pass rate against') || label.endsWith('pass^1'))
    return { said: label.split(': ').at(-1), measure: getPassRate };
  if (heading !== undefined)
    return count(isInHead ? /([\d,]+) runs?\b/.exec(heading)?.[1] : /also in ([\d,]+) pass/.exec(text)?.[1]);
  if (['Previous', 'Latest'].includes(column) || (/^[AB] ?:/.test(column) && link.rowName === 'Pass rate'))
    return /%/.test(text) && { said: text.split(' ').at(-1), measure: getRateByCase };
  if (column === 'Pass rate' && /%/.test(text)) return { said: text, measure: getPassRate };
  if (/^(?:Total cost|Cost|Wasted)$/.test(column) && /\$/.test(text))
    return { said: text, measure: (items) => sumOf(listCosts(items), Number) };
  if (column === 'Mean cost' && /\$/.test(text)) return { said: text, measure: (items) => mean(listCosts(items)) };
  if (/^[AB] \d+%$/.test(text)) return { said: text, measure: getPassRate };
  const said =
    /^[\d.%<>]*[.%]\d* of ([\d,]+)$|^(?:kills|fails|passes|flaky) \d+\/(\d+)$|× ?([\d,]+)$|^All ([\d,]+)$/.exec(text) ??
    /^([\d,]+) of /.exec(text) ??
    COUNTED.exec(text) ??
    /: ([\d,]+) of [\d,]+, /.exec(label) ??
    (MEASURED.test(column) || column === 'Calls' ? null : /^([\d,]+)(?: [<>]?\d+%)?$/.exec(text));
  return count(said?.slice(1).find(Boolean));
}

/** For the lists of calls that the permission pages open. */
function checkCalls({ text, label, heading }, { calls, runs }) {
  const said = `${label} ${text}`;
  const [, ofRuns] = /in ([\d,]+) (?:runs?|others?)\b/.exec(said) ?? [];
  const [, ofCalls] =
    heading !== undefined
      ? []
      : (/^(?:Allow |Ask |Deny |Unknown )?([\d,]+)(?!\d*%)\b/.exec(text) ??
        /([\d,]+) calls?\b|\( ?([\d,]+) ?\)$/.exec(said)?.filter(Boolean) ??
        []);
  if (ofRuns && !shows(ofRuns, runs)) return `lists ${runs} runs`;
  if (ofCalls && !shows(ofCalls, calls)) return `lists ${calls} calls`;
  return ofRuns || ofCalls ? null : undefined;
}

async function checkAmount({ rows, add, sum }, list, inFilter) {
  const own = rows.filter((row) => inFilter.has(row.id) && add(row));
  if (sum !== undefined && !shows(sum, sumOf(own, add))) return `stands for ${sumOf(own, add)}`;
  const wanted = new Set(own.map(({ id }) => id));
  const listed = await list.listAll();
  const isSame = listed.length === wanted.size && listed.every(({ id }) => wanted.has(id));
  return isSame ? null : `lists ${listed.length} for ${wanted.size}`;
}

async function checkClaim({ said, measure, isOfRuns }, list) {
  if (measure) {
    const value = measure(await list.listAll());
    return shows(said, value) ? null : `its list gives ${value}`;
  }
  if (shows(said, list.total)) return null;
  return !isOfRuns && list.listAll && shows(said, (await list.listAll()).length) ? null : `lists ${list.total}`;
}

/** `check` takes what `collectLinks` found at an address. */
export function createWalk(base, database) {
  const [open, ledger] = [createLists(base), readLedger(database)];
  const walk = { checked: 0, faults: [], check };

  async function check(address, { links, unlinked, policy }) {
    const { searchParams } = new URL(address, base);
    const filter = searchParams.get('filter') ?? '';
    const page = { links, split: searchParams.get('split') ?? 'model' };
    const everything = await (await open(new URL(`/runs?${new URLSearchParams({ filter })}`, base))).listAll();
    const inFilter = new Set(everything.map(({ id }) => id));

    /** A fault, null for none, or undefined where the link claims nothing that can be worked out. */
    async function findFault(link, list) {
      if ('calls' in list) return checkCalls(link, list);
      if (!list.listAll && link.column === 'Cost')
        return shows(link.text, list.costUsd) ? null : `lists ${list.costUsd}`;
      const amount = findAmount(link, page, ledger);
      if (amount) return checkAmount(amount, list, inFilter);
      const claim = readClaim(link);
      return claim ? checkClaim(claim, list) : undefined;
    }

    // Another value of a ticked facet adds to the list, or takes from it.
    const isTicking = ({ isFacet, label }) => isFacet && chosenValues(filter, label.split(' ')[0]).length > 0;
    const isPaging = ({ label, href }) => label.endsWith(' page') || /[?&]order=/.test(href);
    const marks = links.filter((link) => isList(new URL(link.href, base)) && !isTicking(link) && !isPaging(link));
    const queue = marks.values();
    await Promise.all(
      Array.from({ length: MAX_REQUESTS }, async () => {
        for (const link of queue) {
          const list = await open(new URL(link.href, base), policy);
          const fault = await findFault(link, list);
          const problem = fault === undefined ? await checkUnclaimed(link, list) : fault;
          if (problem)
            walk.faults.push(
              `${address}: ${link.chart ?? link.table ?? ''} ${link.column ?? ''} “${link.text || link.label}” ${problem} (${decodeURIComponent(link.href)})`,
            );
        }
      }),
    );
    walk.checked += marks.length;
    walk.faults.push(...unlinked.map((mark) => `${address}: a mark with no link, ${mark}`));
  }
  return walk;
}

/** Figures of a whole group, such as a percentile or an interval, which open that group. */
const OF_GROUP =
  /interval|^Mean\b|^p\d+$|^pass[@^]|^Total|Share|Tokens|tokens$|^Of scored|^Cost per pass|^[AB] ?:|^Calls$|^(?:Precision|Recall|F1)$/;

/** A name, or a figure of a whole group, must at least open something. */
async function checkUnclaimed({ text, label, chart, table, column, heading }, list) {
  const isFigure = chart
    ? !label.startsWith('pass^')
    : heading === undefined && /^[~$<>+−-]*\d[\d.,]*(?:\W|[kMB]?$)/.test(text);
  if (isFigure && !OF_GROUP.test(column) && table !== 'Scores')
    return 'is a kind of figure that this walk has no rule for';
  return list.total > 0 || (list.listAll && (await list.listAll()).length > 0) ? null : 'opens an empty list';
}
