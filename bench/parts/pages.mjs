import { copyFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findChromium } from '../../scripts/chromium.mjs';
import { MODEL, writeTranscript } from '../growing.mjs';
import { spoor } from '../measure.mjs';
import { multiply, touchEveryRun } from '../multiply.mjs';
import { agreement, figure, median, ratio, rounded } from '../rows.mjs';
import { timePage, withServer } from '../serving.mjs';

const BASE_RUNS = 1000;
const MOST_RUNS_WITH_TEXT = 100_000;
const REQUESTS = 7;
/** A page that has taken this long in all is not asked again. */
const MAX_PAGE_MS = 10_000;
const POLICY = JSON.stringify({ permissions: { allow: ['Read', 'Bash(npm test)'], deny: ['Bash(git push:*)'] } });

const PAGES = [
  '/',
  '/runs',
  '/runs?filter=model:MODEL',
  '/runs?filter=status:failed+tool:Bash',
  '/runs?filter=name7',
  '/runs?filter=const',
  '/runs/RUN',
  '/runs/compare?a=RUN&b=OTHER',
  '/failures',
  '/benchmarks',
  '/benchmarks/bench',
  '/benchmarks/bench/compare',
  '/benchmarks/bench/cases',
  '/benchmarks/bench/habits',
  '/results',
  '/explore',
  '/permissions',
  '/permissions/coverage?policy=bench',
  '/permissions/what-if?policy=bench',
  '/permissions/suggest',
  '/permissions/contracts',
  '/usage',
  '/usage?filter=model:MODEL',
  '/sources',
];

async function post(address, body) {
  const response = await fetch(address, { method: 'POST', body });
  if (!response.ok) throw new Error(`${address} answered ${response.status}: ${await response.text()}`);
}

async function addressesOn(url) {
  const [run, other] = (await (await fetch(`${url}/api/v1/runs?filter=case:case-1`)).json()).runs;
  const layers = [{ name: 'settings.json', scope: 'project', text: POLICY }];
  await post(`${url}/api/ui/permissions/policies?name=bench`, JSON.stringify({ layers }));
  return PAGES.map((page) => url + page.replace('RUN', run.id).replace('OTHER', other.id).replace('MODEL', MODEL));
}

let added = 0;

/** A graded run in the latest batch, which every page counts. */
async function addRun(url) {
  const id = `added-${++added}`;
  const row = { suite: 'bench', case: id, model: MODEL, batch: 'night-10', passed: added % 5 > 0, session_id: id };
  await post(`${url}/api/v1/import?name=${id}.jsonl`, writeTranscript(id, 20));
  await post(`${url}/api/v1/import?name=${id}.rows.jsonl`, JSON.stringify(row));
}

function timePages(database, { flags, data }) {
  return withServer(database, data.scratch, async (url) => {
    const timings = [];
    for (const address of await addressesOn(url)) {
      // The first request of all also loads the page's code.
      const small = new URL(address);
      small.searchParams.set('filter', 'case:case-1');
      await timePage(small);
      touchEveryRun(database);
      const [afresh, times] = [await timePage(address), []];
      while (times.length < flags.repeat && times.reduce((sum, ms) => sum + ms, 0) < MAX_PAGE_MS) {
        await addRun(url);
        times.push(await timePage(address));
      }
      timings.push({ afresh, changed: median(times) });
    }
    return timings;
  });
}

function copyStore(data, base) {
  const database = data.newDatabase();
  copyFileSync(base, database);
  return database;
}

async function largeStore({ flags, data }, base) {
  if (flags.importRuns) return (await data.imported(data.smallRuns(flags.runs))).database;
  const database = copyStore(data, base);
  multiply(database, Math.round(flags.runs / BASE_RUNS), { withText: flags.runs <= MOST_RUNS_WITH_TEXT });
  return database;
}

async function* pages(context) {
  const { flags, data } = context;
  const base = (await data.imported(data.smallRuns(BASE_RUNS))).database;
  const large = await largeStore(context, base);
  const { runs, toolCalls } = JSON.parse((await spoor(['stats', '--json'], large, data.scratch)).output);
  yield agreement('runs and tool calls', { runs, toolCalls }, { runs: flags.runs, toolCalls: flags.runs * 50 });
  const [ofSmall, ofLarge] = [await timePages(copyStore(data, base), context), await timePages(large, context)];
  const show = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
  for (const [index, page] of PAGES.entries()) {
    const [small, big] = [ofSmall[index], ofLarge[index]];
    const cells = {
      '1,000 runs': show(small.changed),
      [`${flags.runs.toLocaleString('en')} runs`]: show(big.changed),
      'With nothing kept': show(big.afresh),
    };
    yield { ...ratio(`\`${page}\``, big.changed, small.changed, 3), cells };
  }
}

async function* busy({ flags, data }) {
  const database = copyStore(data, (await data.imported(data.smallRuns(BASE_RUNS))).database);
  const input = data.sessions(flags.mb);
  yield* await withServer(database, data.scratch, async (url) => {
    const addresses = await addressesOn(url);
    const round = async (times) => {
      for (const [index, address] of addresses.entries()) times[index].push(await timePage(address));
    };
    const [idle, during] = [0, 1].map(() => addresses.map(() => []));
    for (let count = 0; count < REQUESTS; count++) await round(idle);
    let isImporting = true;
    const importing = spoor(['import', input.path], database, data.scratch).finally(() => {
      isImporting = false;
    });
    while (isImporting) await round(during);
    await importing;
    return PAGES.map((page, index) =>
      ratio(page, median(during[index]), median(idle[index]), 3, `${rounded(median(during[index]))} ms`),
    );
  });
}

/** Until the text of a step is on screen, and then the longest that any of some keys holds the page up. */
/** By view: what holds the selected step's text, and the list that scrolls. */
const RUN_VIEWS = {
  steps: { detail: '[aria-label="Step detail"]', list: '[role=listbox][aria-label=Steps]' },
  conversation: { detail: 'article[aria-current=true]', list: '[aria-label=Conversation]' },
};

async function timeOpening(page, address, { detail, list }) {
  const began = performance.now();
  await page.goto(address, { waitUntil: 'commit' });
  await page.locator(detail).locator('pre').first().waitFor();
  const usable = performance.now() - began;
  await page.getByTestId('timeline').waitFor();
  const whole = performance.now() - began;
  await page.waitForTimeout(300);
  const opening = Math.max(0, ...(await page.evaluate(() => window.longTasks.splice(0))));
  for (const key of 'jjjj+++ee--0') await page.keyboard.press(key, { delay: 50 });
  await page.locator(list).hover();
  for (let turn = 0; turn < 5; turn++) await page.mouse.wheel(0, 20_000);
  await page.waitForTimeout(200);
  return { usable, whole, opening, moving: Math.max(0, ...(await page.evaluate(() => window.longTasks))) };
}

async function* open({ flags, data }) {
  const browser = await chromium.launch({ executablePath: await findChromium() });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, timezoneId: 'UTC' });
  await page.addInitScript(() => {
    window.longTasks = [];
    const note = (list) => window.longTasks.push(...list.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ entryTypes: ['longtask'] });
  });
  async function timeRun(steps, shown, view = 'steps') {
    const { database } = await data.imported(data.hugeRun(steps));
    return withServer(database, data.scratch, async (url) => {
      const [{ id }] = (await (await fetch(`${url}/api/v1/runs`)).json()).runs;
      const { steps: all } = await (await fetch(`${url}/api/v1/runs/${id}`)).json();
      const address = `${url}/runs/${id}?view=${view}&${shown(all)}`;
      const timings = [];
      while (timings.length <= flags.repeat) timings.push(await timeOpening(page, address, RUN_VIEWS[view]));
      return (name) => median(timings.slice(1).map((timing) => timing[name]));
    });
  }
  try {
    const command = (steps) => `step=${steps.find(({ tool, number }) => tool === 'Bash' && number !== 11).id}`;
    for (const view of Object.keys(RUN_VIEWS)) {
      const [short, long] = [await timeRun(50, command, view), await timeRun(flags.steps, command, view)];
      const usable = long('usable');
      yield ratio(`${view}: until usable / that of 50 steps`, usable, short('usable'), 2, `${rounded(usable)} ms`);
      yield figure(`${view}: until the whole timeline`, long('whole'), 'ms');
      yield figure(
        `${view}: longest pause, stepping and zooming`,
        long('moving'),
        'ms',
        'pauses under 50 ms count as 0',
      );
    }
    const output = await timeRun(1000, () => 'step=11');
    yield figure(
      'until a 20 MB output shows',
      output('usable'),
      'ms',
      `longest pause ${rounded(output('opening'))} ms`,
    );
  } finally {
    await browser.close();
  }
}

export const PAGE_PARTS = {
  pages: { about: 'every page just after a change, at --runs against 1,000', run: pages },
  open: { about: 'opening one huge run in a browser', run: open },
  busy: { about: 'pages during an import, against their idle time', run: busy },
};
