import { formatCount, plural } from '@/lib/display/numbers';
import { REFUSER_WORDS } from '@/lib/display/words';
import { term } from '@/lib/filter/edit';
import { sumOf } from '@/lib/model/collections';
import type { PermissionMatrix } from '@/lib/model/permissions';
import { Link } from '../ui/link';
import { Lead, Page, Panel } from '../ui/page';
import { Nothing } from '../ui/states';
import { OutcomeLabel } from '../ui/status';
import { runsUrl } from '../ui/urls';
import { COUNTS, Matrix } from './matrix';

export function PermissionsScreen({ matrix, filter }: { matrix: PermissionMatrix; filter: string }) {
  const { rows, columns, refusals } = matrix;
  if (rows.length === 0) {
    return (
      <Nothing what="runs with tools" filter={filter}>
        Drop an agent's streams or transcripts to see which tools it used and which it was refused.
      </Nothing>
    );
  }
  const called = rows.filter(({ kind }) => kind !== null).length;
  const unused = rows.length - called;
  const calls = sumOf(
    rows.flatMap(({ cells }) => cells),
    (cell) => sumOf(COUNTS, ({ key }) => cell[key]),
  );
  const denied = sumOf(refusals, (refusal) => refusal.calls);
  const silent = sumOf(columns, ({ runs, runsListingTools }) => runs - runsListingTools);
  const note = (
    <>
      {refusals.map(({ by, calls: count }, index) => (
        <span key={by}>
          {index === 0 ? 'Denied by ' : ', '}
          <Link href={runsUrl(filter, term('refused', by))} className="underline underline-offset-2 hover:text-accent">
            {REFUSER_WORDS[by]} ({formatCount(count)})
          </Link>
          {index === refusals.length - 1 && '. '}
        </span>
      ))}
      {silent > 0 && `${plural(silent, 'run does', 'runs do')} not list the tools on offer.`}
    </>
  );
  return (
    <Page fitsWindow>
      <Lead title="Permissions" note={note}>
        {plural(called, 'tool was', 'tools were')} called
        {unused > 0 && `; ${formatCount(unused)} more ${unused === 1 ? 'was' : 'were'} on offer and never used`}.{' '}
        {denied ? (
          <Link href={runsUrl(filter, 'has:denial')}>
            {formatCount(denied)} of {plural(calls, 'call')} {denied === 1 ? 'was' : 'were'} denied.
          </Link>
        ) : (
          'No call was denied.'
        )}
      </Lead>
      <Panel
        title="Tool calls by model, as recorded"
        className="min-h-48"
        aside={COUNTS.map(({ outcome, word }) => (
          <OutcomeLabel key={outcome} outcome={outcome}>
            {word}
          </OutcomeLabel>
        ))}
      >
        <Matrix matrix={matrix} filter={filter} />
      </Panel>
    </Page>
  );
}
