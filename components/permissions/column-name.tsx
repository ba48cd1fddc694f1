import { splitArm, toColumnFilter } from '@/lib/features/permissions/columns';
import type { ColumnField, ColumnView, PermissionColumn } from '@/lib/features/permissions/types';
import { plural } from '@/lib/util/numbers';
import { Link } from '../ui/link';
import { ShortName } from '../ui/short-name';
import { runsUrl } from '../ui/urls';
import { ModelName } from '../ui/viewer';
import { CallsLink, type CallsQuery } from './calls-link';

export const nameColumn = (by: ColumnField, { value }: PermissionColumn): string => value ?? `No ${by}`;

/** Selects the calls that a column counts. */
export function selectColumn({ by, isByCaller }: ColumnView, { value }: PermissionColumn): CallsQuery {
  if (isByCaller && value !== null) return { caller: value };
  return { within: toColumnFilter(by, value), madeBy: isByCaller ? 'own' : undefined };
}

function ColumnValue({ by, value }: { by: ColumnField; value: string | null }) {
  if (value === null) return `No ${by}`;
  if (by !== 'arm') return by === 'model' ? <ModelName model={value} /> : <ShortName name={value} />;
  const { model, variant } = splitArm(value);
  return (
    <>
      <ModelName model={model} />
      <span className="block truncate">{variant}</span>
    </>
  );
}

export function ColumnName({ by, column, filter }: { by: ColumnField; column: PermissionColumn; filter: string }) {
  const { value, runs, guestRuns } = column;
  const look = { title: value ?? undefined, className: 'link block max-w-44 truncate text-sm text-ink' };
  const name = <ColumnValue by={by} value={value} />;
  const asGuest: CallsQuery = { caller: value ?? undefined, madeBy: 'guest' };
  return (
    <>
      {runs > 0 ? (
        <Link href={runsUrl(filter, toColumnFilter(by, value))} {...look}>
          {name}
        </Link>
      ) : (
        <CallsLink of={asGuest} {...look}>
          {name}
        </CallsLink>
      )}
      <span className="block font-normal">
        {runs > 0 && plural(runs, 'run')}
        {guestRuns && (
          <CallsLink of={asGuest} title="Its calls in runs of other models, as a subagent or after a change of model">
            {runs > 0 ? `, and in ${plural(guestRuns, 'other')}` : `in ${plural(guestRuns, 'run')} of others`}
          </CallsLink>
        )}
      </span>
    </>
  );
}
