import type { Exploration, Row } from '@/lib/features/explore/types';
import { cx } from '../ui/cx';
import { Sentence } from '../ui/sentence';
import { ShortName } from '../ui/short-name';
import type { Column } from '../ui/table/columns';
import { ModelName } from '../ui/viewer';

type Dimensions = Exploration['dimensions'];

export const getRowId = ({ key }: Pick<Row, 'key'>): string => JSON.stringify(key);

export function KeyLabel({ dimensions, row, index }: { dimensions: Dimensions; row: Row; index: number }) {
  const [name, key, label = ''] = [dimensions[index]?.name, row.key[index], row.labels[index]];
  if (name === 'model' && typeof key === 'string') return <ModelName model={key} />;
  if (name === 'case' && key !== null) return <ShortName name={label} />;
  return (
    <span title={label} className={cx('block truncate', key === null && 'text-muted')}>
      {name === 'cause' ? <Sentence text={label} /> : label}
    </span>
  );
}

export const buildKeyColumns = (dimensions: Dimensions, href: (row: Row, index: number) => string): Column<Row>[] =>
  dimensions.map(({ name: by, title, isYesOrNo }, index) => ({
    id: `by-${index + 1}`,
    name: title,
    header: (name) => (
      <span title={title} className={cx('block max-w-56 truncate', isYesOrNo && 'font-mono')}>
        {name}
      </span>
    ),
    value: (row) => row.labels[index] ?? null,
    cell: (row) => <KeyLabel {...{ dimensions, row, index }} />,
    href: (row) => href(row, index),
    isRowHeading: true,
    isName: by === 'case',
    cellClass: 'max-w-48 lg:max-w-80',
  }));
