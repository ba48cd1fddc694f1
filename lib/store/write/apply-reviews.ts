// Writes people's reviews into `failures`, so that no query has to know of them to count a moved failure where it is.
import { isDeepStrictEqual } from 'node:util';
import { eq, sql } from 'drizzle-orm';
import { type Group, resolveReviews } from '../../derive/rows/review';
import type { Placement } from '../../model/review';
import { getOrAdd, groupBy } from '../../util/collections';
import type { Db } from '../db';
import { recordedFailures } from '../group-members';
import { listFailureReviews } from '../reviews';
import { bumpRevision } from '../revision';
import { failures } from '../schema';
import { hasRows, jsonList, like, selectAll, selectOne } from '../select';

const { id, cause, kind, title, pattern, wording, subject, isGeneral, sentence, review, rule } = failures;
const PLACEMENT = { cause, kind, title, pattern, wording, subject, isGeneral };

/** A failure is written as the rule has it, and `applyReviews` follows. */
export const UNREVIEWED = { review: null, rule: null };

/** New rules or evidence may give a whole group another id. One that split, or changed its kind, is not followed. */
function findRenamed(db: Db, group: Group): Group {
  const isMadeByRule =
    hasRows(db, sql`from failures where cause = ${group.cause} and rule is null`) ||
    hasRows(db, sql`from failures where review is not null and rule ->> 'cause' = ${group.cause}`);
  if (isMadeByRule) return group;
  const members = sql`select id from ${recordedFailures(sql`cause = ${group.cause}`)}`;
  const successors = sql`from failures where id in (${members}) group by cause limit 2`;
  const [only, another] = selectAll(db, { cause, kind, title }, successors);
  return only && !another && only.kind === group.kind ? only : group;
}

/** A group's title is made of what its failures share. One that is moved in takes just that, and so leaves it as it is. */
function buildPlacement(db: Db, group: Group): Placement {
  const shared = (column: typeof subject | typeof pattern | typeof wording | typeof title) =>
    like(subject, sql`iif(count(${column}) = count(*) and min(${column}) = max(${column}), min(${column}), null)`);
  const fields = { title: shared(title), pattern: shared(pattern), wording: shared(wording), subject: shared(subject) };
  const own = selectOne(db, fields, sql`from failures where cause = ${group.cause}`);
  const general = own?.title ?? group.title;
  return {
    ...{ cause: group.cause, kind: group.kind, title: general, subject: own?.subject ?? null, isGeneral: false },
    pattern: own?.pattern ?? general,
    wording: own?.wording ?? own?.pattern ?? general,
  };
}

function reconcile(db: Db, given: ReturnType<typeof listFailureReviews>): void {
  const histories = groupBy(given, ({ failure }) => failure);
  const concerned = sql`from failures where id in (
    select value from ${jsonList([...histories.keys()])} union select id from failures where review is not null)`;
  const rows = selectAll(db, { id, sentence, review, rule, ...PLACEMENT }, concerned);
  const [renamed, placements] = [new Map<string, Group>(), new Map<string, Placement>()];
  const follow = (group: Group) => getOrAdd(renamed, group.cause, () => findRenamed(db, group));
  for (const { id, sentence, review: before, rule, ...placed } of rows) {
    const byRule = rule ?? placed;
    const history = (histories.get(id) ?? []).map((one) => one.review);
    const { group = byRule, review = null } = resolveReviews({ ...byRule, sentence }, history, follow) ?? {};
    if (group.cause === placed.cause && isDeepStrictEqual(review, before)) continue;
    const isMoved = review?.outcome === 'moved';
    const placement = isMoved ? getOrAdd(placements, group.cause, () => buildPlacement(db, group)) : byRule;
    db.update(failures)
      .set({ ...placement, review, rule: isMoved ? byRule : null })
      .where(eq(failures.id, id))
      .run();
    bumpRevision(db);
  }
}

/** Call inside a transaction, after any change to `failures` or `reviews`. It takes time only for what was reviewed. */
export function applyReviews(db: Db): void {
  const given = listFailureReviews(db);
  if (given.length > 0 || hasRows(db, sql`from failures where review is not null`)) reconcile(db, given);
}

/** After a deletion, since a moved failure holds its group's wording, which may be that of a deleted run. */
export function applyReviewsAfresh(db: Db): void {
  reconcile(db, []);
  applyReviews(db);
}
