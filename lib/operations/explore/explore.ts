import { buildExploration, type Presentation } from '../../features/explore/exploration';
import type { Dimension, Exploration } from '../../features/explore/types';
import { describeTrust, summariseScan } from '../../features/scans/summary';
import type { Sums } from '../../model/explore';
import type { Db } from '../../store/db';
import { countEarlierResults } from '../../store/read/counted';
import { countMutantResults } from '../../store/read/explore';
import { querySums } from '../../store/read/explore-sums';
import { listLabelledRuns, listScanNames } from '../../store/scan-labels';
import { buildSelection, type Scope } from '../../store/selection';
import { systemTimeZone } from '../../util/calendar';
import { getOrAdd, sumOf } from '../../util/collections';
import { escapeRegExp } from '../../util/text';
import { loadDimension, toGrouping } from './dimensions';

export function computeExploration(db: Db, question: Scope & Presentation & { by: string[] }): Exploration {
  const { filter = '', timeZone = systemTimeZone() } = question;
  const scope = { filter, timeZone };
  const chosen = buildSelection(db, scope);
  const dimensions = question.by.map((name) => loadDimension(db, name, scope));
  const loaded = new Map<string, Sums[]>();
  const sumBy = (some: Dimension[]) =>
    getOrAdd(loaded, JSON.stringify(some.map(({ name }) => name)), () =>
      querySums(
        db,
        chosen,
        some.map((dimension) => toGrouping(db, dimension, timeZone)),
      ),
    );
  const scans = listScanNames(db)
    .filter((name) =>
      [filter, ...question.by].some((text) => new RegExp(`scan:${escapeRegExp(name)}(?:[=\\s)]|$)`).test(text)),
    )
    .map((name) => summariseScan(name, listLabelledRuns(db, name, buildSelection(db, {}).runs)));
  const earlier = sumOf(countEarlierResults(db, chosen).values(), Number);
  const mutants = countMutantResults(db, chosen);
  const found = buildExploration({ ...question, ...scope }, { dimensions, sumBy, earlier, mutants });
  return { ...found, notes: [...found.notes, ...scans.map(describeTrust)] };
}
