// What a case asks, and what it expects.
import type { CaseDetail, ExpectedList } from '@/lib/features/benchmarks/types/cases';
import { formatCount, plural } from '@/lib/util/numbers';
import { cx } from '../ui/cx';
import { Panel } from '../ui/page';

const LONG_FRACTION = /^-?\d{1,3}\.\d{8,}$/;
const TITLES: Record<ExpectedList['kind'], string> = {
  calls: 'Calls',
  tests: 'Tests to pass',
  conditions: 'Conditions',
};

export const describeMetadata = (metadata: CaseDetail['metadata']): string =>
  Object.entries(metadata)
    .map(([key, value]) => `${key}: ${LONG_FRACTION.test(value) ? Number(Number(value).toPrecision(4)) : value}`)
    .join(' · ');

export function Text({ label, className, children }: { label: string; className: string; children: string }) {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs the focus
      tabIndex={0}
      title={label}
      className={cx('overflow-y-auto font-mono text-xs leading-[18px] whitespace-pre-wrap wrap-anywhere', className)}
    >
      {children}
    </pre>
  );
}

function List({ list: { kind, total, items } }: { list: ExpectedList }) {
  return (
    <div>
      <h3 className="text-xs text-muted">{TITLES[kind]}</h3>
      <ul aria-label={TITLES[kind]} className="text-xs leading-5 wrap-anywhere">
        {items.map(({ name, value }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a call can be expected twice
          <li key={index} className="pl-4 -indent-4">
            <span className={cx(kind !== 'conditions' && 'font-mono', value && 'font-semibold')}>{name}</span>{' '}
            <span className="font-mono">{value}</span>
          </li>
        ))}
        {total > items.length && <li>{formatCount(total)}, named in each attempt’s checks</li>}
      </ul>
    </div>
  );
}

export function CaseBrief({
  prompt,
  expected,
  promptNote,
}: Pick<CaseDetail, 'prompt' | 'expected'> & { promptNote?: string }) {
  if (!prompt && !expected) return null;
  return (
    <div className={cx('grid gap-5', prompt && expected && 'md:grid-cols-2')}>
      {prompt && (
        <Panel title="Prompt" aside={promptNote}>
          <Text label="Prompt" className="max-h-56 px-4 py-2.5">
            {prompt}
          </Text>
        </Panel>
      )}
      {expected && (
        <Panel title="Expected">
          <section
            aria-label="Expected"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs the focus
            tabIndex={0}
            className="flex max-h-56 flex-col gap-2 overflow-y-auto px-4 py-2.5"
          >
            {expected.answer !== null && (
              <p className="font-mono text-xs leading-[18px] whitespace-pre-wrap wrap-anywhere">{expected.answer}</p>
            )}
            {expected.lists.map((list) => (
              <List key={list.kind} list={list} />
            ))}
            {expected.keptTests > 0 && (
              <p className="text-xs text-muted">
                {plural(expected.keptTests, 'test')} that passed before must still pass.
              </p>
            )}
          </section>
        </Panel>
      )}
    </div>
  );
}
