// Made-up bugs in a made-up shop's code.

export interface SampleCase {
  name: string;
  task: string;
  file: string;
  /** The function with the bug: its name and parameters, its faulty line, and that line mended. */
  symbol: string;
  parameters: string;
  bug: string;
  fix: string;
  /** What the test says while the bug is there. */
  symptom: string;
  /** From 0, which every model solves, to 1. */
  difficulty: number;
  /** What the case needs besides the fix, and so how it tends to fail. */
  snag?: 'dependency' | 'database' | 'imports';
}

type Entry = [
  name: string,
  file: string,
  signature: string,
  task: string,
  bug: string,
  fix: string,
  symptom: string,
  difficulty: number,
  snag?: SampleCase['snag'],
];

// biome-ignore format: a table reads best a row a line
const ENTRIES: Entry[] = [
  ['off-by-one-paging', 'src/api/paging.ts', 'pageOf(items, page, size)', 'The last item of every page is repeated on the next one.', 'return items.slice(page * size, (page + 1) * size + 1);', 'return items.slice(page * size, (page + 1) * size);', 'expected length 20, got 21', 0.05],
  ['round-half-cents', 'src/billing/money.ts', 'toCents(amount)', 'Invoices are sometimes one cent short.', 'return Math.floor(amount * 100);', 'return Math.round(amount * 100);', 'expected 1999, got 1998', 0.1],
  ['empty-cart-total', 'src/cart/total.ts', 'cartTotal(lines)', 'An empty cart crashes the checkout page.', 'return lines.map(linePrice).reduce((a, b) => a + b);', 'return lines.map(linePrice).reduce((a, b) => a + b, 0);', 'Reduce of empty array with no initial value', 0.05],
  ['sort-prices', 'src/catalog/sort.ts', 'byPrice(prices)', 'Sorting by price puts 100 before 20.', 'return prices.toSorted();', 'return prices.toSorted((a, b) => a - b);', 'expected [5, 20, 100], got [100, 20, 5]', 0.05],
  ['slug-accents', 'src/catalog/slug.ts', 'slugOf(title)', 'Accented letters vanish from product URLs.', "return dashed(title.replace(/[^a-z0-9 ]/gi, ''));", "return dashed(title.normalize('NFD').replace(/[^a-z0-9 ]/gi, ''));", "expected 'creme-brulee', got 'crme-brle'", 0.3],
  ['retry-backoff', 'src/http/retry.ts', 'delayFor(attempt)', 'Retries should back off exponentially, up to 30 seconds.', 'return BASE_DELAY * (2 ^ attempt);', 'return Math.min(BASE_DELAY * 2 ** attempt, 30_000);', 'expected 800, got 100', 0.25],
  ['missing-await', 'src/orders/confirm.ts', 'confirmOrder(order)', 'Confirmation mails go out before the order is saved.', 'saveOrder(order); return sendMail(order);', 'return saveOrder(order).then(() => sendMail(order));', "expected calls ['save', 'mail'], got ['mail', 'save']", 0.3],
  ['fix-import-cycle', 'src/users/session.ts', 'currentUser(request)', 'The users and auth modules import each other; break the cycle.', 'return auth.verify(request).user;', 'return verifyToken(tokenOf(request)).user;', "Cannot access 'auth' before initialization", 0.7, 'imports'],
  ['split-utils', 'src/shared/format.ts', 'formatPrice(cents)', 'Move price formatting out of the utils barrel file.', 'return utils.currency(cents / 100);', 'return currency.format(cents / 100);', 'utils.currency is not a function', 0.55, 'imports'],
  ['esm-migration', 'src/config/load.ts', 'loadConfig(name)', 'Config loading broke when the package moved to ES modules.', 'return require(join(__dirname, name));', "return JSON.parse(readFileSync(new URL(name, import.meta.url), 'utf8'));", 'require is not defined in ES module scope', 0.65, 'imports'],
  ['escape-search', 'src/search/highlight.ts', 'matcherFor(query)', 'Searching for "c++" returns a server error.', "return new RegExp(query, 'gi');", "return new RegExp(escapeRegExp(query), 'gi');", 'Invalid regular expression: /c++/gi', 0.15],
  ['debounce-leak', 'src/ui/debounce.ts', 'schedule(timer, task)', 'The search box sends a request for every key press.', 'return setTimeout(task, WAIT_MS);', 'clearTimeout(timer); return setTimeout(task, WAIT_MS);', 'expected 1 call, got 7', 0.2],
  ['csv-quotes', 'src/export/csv.ts', 'parseLine(line)', 'Addresses with commas break the order import.', "return line.split(',');", 'return parse(line, { relax_quotes: true })[0];', 'expected 4 fields, got 6', 0.5, 'dependency'],
  ['validate-webhook', 'src/api/webhook.ts', 'readEvent(body)', 'Reject webhook payloads that do not match the schema.', 'return JSON.parse(body);', 'return eventSchema.parse(JSON.parse(body));', 'expected status 400, got 500', 0.45, 'dependency'],
  ['timing-safe-token', 'src/auth/token.ts', 'sameToken(given, stored)', 'Compare API tokens in constant time.', 'return given === stored;', 'return timingSafeEqual(digestOf(given), digestOf(stored));', 'expected timingSafeEqual to have been called', 0.35],
  ['path-traversal', 'src/files/download.ts', 'fileFor(name)', 'Downloads can read files outside the uploads folder.', 'return join(UPLOADS, name);', 'return join(UPLOADS, basename(name));', "expected 403 for '../secrets.json', got 200", 0.4],
  ['stock-race', 'src/stock/reserve.ts', 'reserve(sku, count)', 'Two buyers can both get the last item.', 'return db.setStock(sku, db.stockOf(sku) - count);', 'return db.decrementIfAvailable(sku, count);', 'expected stock 0, got -1', 0.8, 'database'],
  ['n-plus-one', 'src/orders/list.ts', 'withCustomers(orders)', 'The order list makes one query for each row.', 'return orders.map((order) => attach(order, db.customer(order.customerId)));', 'return attachAll(orders, db.customers(orders.map((order) => order.customerId)));', 'expected at most 2 queries, got 51', 0.45, 'database'],
  ['sql-injection', 'reports/query.py', 'find_orders(cursor, email)', 'The report filter builds SQL from user input.', 'return cursor.execute(f"select * from orders where email = \'{email}\'")', 'return cursor.execute("select * from orders where email = %s", (email,))', 'expected 0 rows, got 312', 0.2, 'database'],
  ['mutable-default', 'reports/tags.py', 'add_tag(tag, tags=[])', 'Tags leak from one report into the next.', 'return tags.append(tag) or tags', 'return [*tags, tag]', "assert ['a', 'b'] == ['b']", 0.1],
  ['naive-datetime', 'reports/period.py', 'start_of_day(moment, zone)', "Daily reports cut the day at UTC, not in the shop's zone.", 'return moment.replace(hour=0, minute=0)', 'return moment.astimezone(zone).replace(hour=0, minute=0)', 'assert 25 == 24', 0.55],
  ['dst-renewal', 'billing/renewal.py', 'next_renewal(start, zone)', 'Renewals drift by an hour after the clocks change.', 'return start + timedelta(hours=24 * 30)', 'return start.astimezone(zone) + relativedelta(months=1)', 'assert 10 == 9', 0.85, 'dependency'],
  ['float-vat', 'billing/vat.py', 'with_vat(net, rate)', 'VAT totals disagree with the ledger.', 'return round(net * (1 + rate), 2)', 'return (Decimal(net) * (1 + Decimal(rate))).quantize(CENT, ROUND_HALF_UP)', "assert 2.67 == Decimal('2.68')", 0.45],
  ['utf8-export', 'reports/export.py', 'open_report(path)', 'The export crashes on names with umlauts.', 'return open(path, "w")', 'return open(path, "w", encoding="utf-8", newline="")', "'ascii' codec can't encode character '\\xfc'", 0.15],
  ['cache-key', 'catalog/cache.py', 'key_for(product, currency)', 'Visitors sometimes see prices in the wrong currency.', 'return f"price:{product.id}"', 'return f"price:{product.id}:{currency}"', "assert 'EUR' == 'USD'", 0.3],
  ['swallowed-error', 'jobs/worker.py', 'outcome_of(job)', 'Failed jobs are marked as done.', 'return "done" if job.finished else "queued"', 'return "failed" if job.error else "done" if job.finished else "queued"', "assert 'done' == 'failed'", 0.25],
  ['yaml-load', 'jobs/settings.py', 'read_settings(text)', 'Settings files must not be able to run code.', 'return yaml.load(text, Loader=yaml.Loader)', 'return yaml.safe_load(text)', 'DID NOT RAISE ConstructorError', 0.1],
  ['median-even', 'reports/stats.py', 'median(values)', 'The median order value is wrong for an even count.', 'return sorted(values)[len(values) // 2]', 'return statistics.median(values)', 'assert 30 == 25', 0.1],
  ['flaky-ordering', 'catalog/related.py', 'related(products)', 'The related-products test fails one run in five.', 'return list({p.category for p in products})', 'return sorted({p.category for p in products})', "assert ['toys', 'books'] == ['books', 'toys']", 0.6],
  ['rate-limit-window', 'api/limits.py', 'is_allowed(hits, now)', 'Clients can double their quota around the minute mark.', 'return len([h for h in hits if h // 60 == now // 60]) < LIMIT', 'return len([h for h in hits if now - h < 60]) < LIMIT', 'assert 200 == 429', 0.75],
];

export const CASES: SampleCase[] = ENTRIES.map(([name, file, signature, task, bug, fix, symptom, difficulty, snag]) => {
  const [symbol = '', parameters = ''] = signature.slice(0, -1).split('(');
  return { name, file, symbol, parameters, task, bug, fix, symptom, difficulty, snag };
});
