import { FailuresScreen } from '@/components/failures/failures-screen';
import { queries } from '@/lib/server/backend';
import { screen } from '../_lib/screen';

export const metadata = { title: 'Failures' };

export default screen(
  'See failed runs grouped by cause, each at the step where it went wrong.',
  async ({ params, scope }) => {
    const [summary, recurring] = await Promise.all([queries().failureGroups(scope), queries().recurringErrors(scope)]);
    const asked = params.text('group');
    const error =
      recurring.find(({ id }) => id === params.text('error')) ?? (summary.failures ? undefined : recurring[0]);
    const group = error
      ? undefined
      : (summary.groups.find(({ id }) => id === asked) ??
        summary.groups.find(({ kind }) => kind !== 'unexplained') ??
        summary.groups[0]);
    const position = (params.number('example', { min: 1, isWhole: true }) ?? 1) - 1;
    const detail = group && (await queries().failureGroup(group.id, { ...scope, position }));
    const example = error && (await queries().exampleAt(error.example.run, error.example.step));
    return (
      <FailuresScreen
        summary={summary}
        recurring={recurring}
        chosenGroup={group && detail ? { group, detail } : null}
        chosenError={error && example ? { error, example } : null}
        missing={asked && !error && asked !== group?.id ? asked : null}
        showsAll={params.flag('all')}
        filter={scope.filter}
      />
    );
  },
);
