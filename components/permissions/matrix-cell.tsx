import { listSpellings } from '@/lib/features/permissions/facts';
import type { MatrixLine, MatrixRow, PermissionCell } from '@/lib/features/permissions/types';
import { REFUSER_WORDS } from '@/lib/features/words';
import { exactTerm, prefixTerm } from '@/lib/filter/edit';
import { REFUSERS } from '@/lib/model/step';
import { formatCount, plural } from '@/lib/util/numbers';
import { Link } from '../ui/link';
import { OutcomeLabel } from '../ui/status';
import { CallsLink, type CallsQuery } from './calls-link';
import { REFUSER_TAGS } from './labels';

export const COUNTS = [
  { outcome: 'ok', key: 'ran', word: 'ran' },
  { outcome: 'error', key: 'errored', word: 'errored' },
  { outcome: 'denied', key: 'denied', word: 'denied' },
  { outcome: 'unanswered', key: 'unanswered', word: 'with no result' },
] as const;

export const NEVER_USED =
  'rounded border border-dashed border-edge px-1.5 py-px text-xs text-muted hover:border-accent hover:text-accent';

/** It stays put while the others scroll, so on a phone it must leave them room. */
export const FIRST_COLUMN = {
  className: 'sticky left-0 z-10 max-w-32 border-r bg-page sm:max-w-60',
  headerClass: 'min-w-32 align-top leading-5 sm:w-60 sm:min-w-48',
};

/** Selects the runs that had a tool, a server or one of its tools on offer. */
export function toOfferedTerm({ name, risk }: MatrixRow, use?: MatrixLine): string {
  if (risk !== 'mcp') return exactTerm('offered', ...listSpellings(name));
  return use ? exactTerm('offered', `${name}__${use.name}`) : prefixTerm('offered', `${name}__`);
}

/** `offeredUrl` lists the runs that had the tool on offer. */
export function MatrixCell({
  cell,
  calls,
  offeredUrl,
}: {
  cell: PermissionCell;
  calls: CallsQuery;
  offeredUrl(): string;
}) {
  if (cell.state === 'not-offered') return <span className="text-xs text-muted">not offered</span>;
  if (cell.state === 'unknown')
    return (
      <span title="Never called, and the tools on offer are not always on record" className="text-xs text-muted italic">
        unknown
      </span>
    );
  if (cell.state === 'unused' && cell.offeredRuns === 0)
    return (
      <span title="Not used" className="text-edge">
        ·
      </span>
    );
  if (cell.state === 'unused')
    return (
      <Link href={offeredUrl()} title={`On offer in ${plural(cell.offeredRuns, 'run')}`} className={NEVER_USED}>
        offered, never used
      </Link>
    );
  const refusers = REFUSERS.filter((by) => cell.refusals[by]);
  const [only] = refusers.length === 1 ? refusers : [];
  return (
    <>
      <div className="flex items-center gap-2.5 tabular-nums">
        {COUNTS.filter(({ key }) => cell[key] > 0).map(({ outcome, key, word }) => {
          const by = key === 'denied' ? only : undefined;
          const label = `${formatCount(cell[key])} ${word}${by ? ` by ${REFUSER_WORDS[by]}` : ''}`;
          return (
            <CallsLink
              key={key}
              of={{ ...calls, outcome }}
              title={label}
              aria-label={label}
              className="flex hover:underline"
            >
              <OutcomeLabel outcome={outcome}>
                <span className={outcome === 'ok' ? 'text-ink' : undefined}>{formatCount(cell[key])}</span>
                {by && <span className="text-[11px]">{REFUSER_TAGS[by]}</span>}
              </OutcomeLabel>
            </CallsLink>
          );
        })}
      </div>
      {refusers.length > 1 && (
        <div className="flex w-0 min-w-full flex-wrap gap-x-2 text-[11px] leading-4 text-warn">
          {refusers.map((by) => (
            <CallsLink
              key={by}
              of={{ ...calls, refusedBy: by }}
              title={`Denied by ${REFUSER_WORDS[by]}`}
              className="hover:underline"
            >
              {formatCount(cell.refusals[by] ?? 0)} {REFUSER_TAGS[by]}
            </CallsLink>
          ))}
        </div>
      )}
    </>
  );
}

/** For an export, which has no icons to tell the counts apart. */
export function cellText(cell: PermissionCell): string {
  if (cell.state === 'not-offered') return 'not offered';
  if (cell.state === 'unknown') return 'unknown';
  if (cell.state === 'unused') return cell.offeredRuns === 0 ? '' : 'offered, never used';
  return COUNTS.filter(({ key }) => cell[key] > 0)
    .map(({ key, word }) => `${cell[key]} ${word}`)
    .join(', ');
}
