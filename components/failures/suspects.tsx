import type { PropsWithChildren, ReactNode } from 'react';
import type { SuspectCase, SuspectPass } from '@/lib/features/failures/types';
import { term } from '@/lib/filter/edit';
import { withoutOutcome } from '@/lib/filter/select';
import { formatCount, plural } from '@/lib/util/numbers';
import { caseUrl } from '../benchmarks/links';
import { Link } from '../ui/link';
import { Panel } from '../ui/page';
import { Sentence } from '../ui/sentence';
import { runUrl } from '../ui/urls';
import { ModelName } from '../ui/viewer';
import { listUrl } from './links';

const MAX_FIRST = 5;
const MAX_SHOWN = 200;

function Item({ name, href, sentence, children }: PropsWithChildren<{ name: string; href: string; sentence: string }>) {
  return (
    <li className="px-4 py-2">
      <p className="flex items-baseline gap-3 text-xs text-muted">
        <Link href={href} title={name} className="link min-w-0 wrap-anywhere text-sm font-medium text-ink">
          {name}
        </Link>
        {children}
      </p>
      <p className="text-muted wrap-anywhere">
        <Sentence text={sentence} />
      </p>
    </li>
  );
}

function FoldedPanel({ items, ...panel }: { id: string; title: string; aside: string; items: ReactNode[] }) {
  if (items.length === 0) return null;
  return (
    <Panel {...panel}>
      <ul aria-label={panel.title} className="divide-y">
        {items.slice(0, MAX_FIRST)}
      </ul>
      {items.length > MAX_FIRST && (
        <details className="group/more border-t">
          <summary className="link-accent cursor-pointer list-none px-4 py-2 group-open/more:border-b">
            <span className="group-open/more:hidden">
              Show {formatCount(Math.min(items.length, MAX_SHOWN) - MAX_FIRST)} more
            </span>
            <span className="hidden group-open/more:inline">Show fewer</span>
          </summary>
          <ul className="divide-y">{items.slice(MAX_FIRST, MAX_SHOWN)}</ul>
          {items.length > MAX_SHOWN && (
            <p className="border-t px-4 py-2 text-muted">
              {formatCount(items.length - MAX_SHOWN)} more. Narrow the filter to see them.
            </p>
          )}
        </details>
      )}
    </Panel>
  );
}

export function SuspectCases({ cases, filter }: { cases: SuspectCase[]; filter: string }) {
  const attemptFilter = withoutOutcome(filter);
  const items = cases.map((one) => {
    const terms = [term('suite', one.suite), term('case', one.case)];
    const failures =
      one.kind === 'broken-grader'
        ? listUrl(one, filter, ...terms, 'fault:grader')
        : listUrl(one, attemptFilter, ...terms, 'status:failed');
    return (
      <Item
        key={terms.join()}
        name={one.case}
        href={caseUrl(one.suite, one.case, attemptFilter)}
        sentence={one.sentence}
      >
        <span className="min-w-0 flex-1 truncate">{one.suite}</span>
        <Link href={failures} className="link-accent shrink-0">
          {plural(one.count, 'failure')}
        </Link>
      </Item>
    );
  });
  return (
    <FoldedPanel
      id="suspect-cases"
      title="Suspect cases"
      aside="The case or its grader may be at fault"
      items={items}
    />
  );
}

export function SuspectPasses({ passes }: { passes: SuspectPass[] }) {
  const items = passes.map(({ run, title, case: name, model, sentence, step }) => (
    <Item key={run} name={name ?? title} href={runUrl(run)} sentence={sentence}>
      <span className="min-w-0 flex-1">
        <ModelName model={model} />
      </span>
      {step && (
        <Link href={runUrl(run, { step })} className="link-accent shrink-0">
          Open at the step
        </Link>
      )}
    </Item>
  ));
  return (
    <FoldedPanel id="suspect-passes" title="Suspect passes" aside="The pass may not have been earned" items={items} />
  );
}
