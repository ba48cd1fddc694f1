import { type PriceOverrides, Pricer } from '../derive/pricing/pricer';
import { memoize } from '../util/collections';
import { loadConfigured } from './configured';
import type { Db } from './db';

/** An unchanged setting gives the same object, so its pricer keeps its cache. */
const toPricer = memoize((overrides: PriceOverrides) => new Pricer(overrides));

/** `config` is the file that the run or result was imported under. */
export const getPricer = (db: Db, config: string): Pricer => toPricer(loadConfigured(db, 'prices', config));
