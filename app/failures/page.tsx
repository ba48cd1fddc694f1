import { FailuresScreen } from '@/components/failures/failures-screen';
import { findOnlyGroup, splitByFault } from '@/lib/features/failures/words';
import { spoor } from '@/lib/server/backend';
import { withBatchNames } from '../_lib/batch-names';
import { screen } from '../_lib/screen';

export const metadata = { title: 'Failures' };

export default screen(
  'See failed runs grouped by cause, each at the step where it went wrong.',
  async ({ params, scope }) => {
    const askedId = params.text('group');
    const [summary, recurring, suspects, successors, night] = await Promise.all([
      spoor().groupFailures(scope),
      spoor().listRecurringErrors(scope),
      spoor().findSuspects(scope),
      askedId ? spoor().listSuccessors({ id: askedId, ...scope }) : [],
      spoor().getLatestNight(scope),
    ]);
    const error =
      recurring.find(({ id }) => id === params.text('error')) ?? (summary.failures ? undefined : recurring[0]);
    const find = (wanted?: string | null) => summary.groups.find(({ id }) => id === wanted);
    const branches = splitByFault(summary).flatMap((side) => side.branches);
    const branch = branches.find(({ kind }) => kind.kind === params.text('kind')) ?? branches[0];
    const of = error
      ? undefined
      : (find(askedId) ?? find(successors[0]?.name) ?? (branch && (findOnlyGroup(branch) ?? branch.kind)));
    const position = (params.number('example', { min: 1, isWhole: true }) ?? 1) - 1;
    const detail = of && (await spoor().getFailureGroup({ id: 'id' in of ? of.id : of.kind, ...scope, position }));
    const example = error && (await spoor().getExample({ id: error.example.run, step: error.example.step }));
    const shown = detail?.example ?? example;
    return withBatchNames(
      shown ? [shown] : [],
      <FailuresScreen
        summary={summary}
        suspects={suspects}
        night={night}
        recurring={recurring}
        chosen={of && detail ? { of, detail } : null}
        chosenError={error && example ? { error, example } : null}
        asked={askedId && !error ? { id: askedId, successors } : null}
        showsAll={params.flag('all')}
        filter={scope.filter}
      />,
    );
  },
);
