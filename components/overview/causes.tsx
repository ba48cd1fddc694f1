import { isRising, KIND_WORDS, nameOfGroup } from '@/lib/display/failures';
import { formatCount, plural } from '@/lib/display/numbers';
import { formatSpend } from '@/lib/display/words';
import type { FailureGroup } from '@/lib/model/failures';
import { groupUrl, membersUrl } from '../failures/links';
import { describeChange, StateMark, TrendMark } from '../failures/marks';
import { Link } from '../ui/link';
import { Meter, NumberCell, Panel, PanelNote, Table } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { url } from '../ui/urls';

const RISING_SHOWN = 5;
const CAUSES_SHOWN = 8;

interface CausesProps {
  groups: FailureGroup[];
  filter: string;
}

const riseOf = ({ change }: FailureGroup): number => (change ? change.latest - change.previous : 0);

const allOf = (filter: string, count: number) => (
  <Link href={url('/failures', { filter })} className="link-accent">
    {count === 1 ? 'Details' : `All ${plural(count, 'cause')}`}
  </Link>
);

function CauseCell({ group, filter }: { group: FailureGroup; filter: string }) {
  return (
    <th scope="row" title={nameOfGroup(group)} className="w-full max-w-0 min-w-40 truncate">
      <Link href={groupUrl(group.id, filter)}>
        <Sentence text={nameOfGroup(group)} />
      </Link>
    </th>
  );
}

export function RisingCauses({ groups, filter }: CausesProps) {
  const rising = groups.filter(isRising).sort((a, b) => riseOf(b) - riseOf(a));
  if (rising.length === 0) return null;
  return (
    <Panel title="New and growing failures" aside={rising.length > RISING_SHOWN && allOf(filter, groups.length)}>
      <Table label="New and growing failures" className="[&_th]:font-medium">
        <tbody>
          {rising.slice(0, RISING_SHOWN).map((group) => (
            <tr key={group.id} className="hover:bg-panel">
              <td>
                <span className="flex gap-1.5">
                  <TrendMark change={group.change} />
                  <StateMark group={group} />
                </span>
              </td>
              <CauseCell group={group} filter={filter} />
              <td className="text-muted max-lg:hidden">{KIND_WORDS[group.kind]}</td>
              <NumberCell href={groupUrl(group.id, filter)}>
                {group.change ? describeChange(group.change) : plural(group.count, 'failure')}
              </NumberCell>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

export function CausesPanel({ groups, filter }: CausesProps) {
  return (
    <Panel title="Failures by cause" aside={groups.length > 0 && allOf(filter, groups.length)}>
      {groups.length === 0 ? (
        <PanelNote>Nothing failed.</PanelNote>
      ) : (
        <Table label="Failures by cause">
          <thead>
            <tr>
              <th colSpan={2}>Cause</th>
              <th className="num">Failed</th>
              <th className="num">Wasted</th>
            </tr>
          </thead>
          <tbody>
            {groups.slice(0, CAUSES_SHOWN).map((group) => (
              <tr key={group.id} className="hover:bg-panel">
                <CauseCell group={group} filter={filter} />
                <td className="min-w-24 py-0">
                  {group.change?.trend === 'gone' ? (
                    <TrendMark change={group.change} />
                  ) : (
                    <Meter share={group.count / (groups[0]?.count ?? 1)} fill="bg-bad-fill" />
                  )}
                </td>
                <NumberCell href={membersUrl(group, filter)}>{formatCount(group.count)}</NumberCell>
                <NumberCell href={membersUrl(group, filter)}>{formatSpend(group.wasted)}</NumberCell>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Panel>
  );
}
