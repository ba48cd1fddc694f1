import { ArrowLeft } from 'lucide-react';
import { armKey } from '@/lib/features/benchmarks/arms';
import { describeComparedCase, findCounterpart, pairArms } from '@/lib/features/benchmarks/case-sides';
import type { CaseResult, ComparedCase } from '@/lib/features/benchmarks/types/cases';
import { distinct } from '@/lib/util/collections';
import { plural } from '@/lib/util/numbers';
import { Badge } from '../ui/badge';
import { ButtonLink } from '../ui/button';
import { Panel, PanelNote } from '../ui/page';
import { Pager } from '../ui/pager';
import { ArmLabel } from './arm-label';
import { CaseBrief, describeMetadata } from './case-brief';
import { Trial } from './case-trial';
import { armAnchor, type ComparisonView, caseUrl, tabUrl } from './links';
import { SuitePage } from './suite-page';

interface ComparedCaseProps {
  view: ComparisonView;
  name: string;
  sides: ComparedCase;
  offset: number;
}

export function ComparedCaseScreen({ view: { suite, ...query }, name, sides, offset }: ComparedCaseProps) {
  const { baseline: a, candidate: b } = sides;
  const total = Math.max(a?.total ?? 0, b?.total ?? 0);
  const shown = Math.max(a?.results.length ?? 0, b?.results.length ?? 0);
  const expected = b?.expected ?? a?.expected ?? null;
  const promptsDiffer = a?.prompt && b?.prompt && a.prompt !== b.prompt;
  const rows = pairArms(sides);
  const controls = (
    <>
      {total > shown && <Pager offset={offset} shown={shown} total={total} />}
      <ButtonLink href={tabUrl(suite, 'compare', query)}>
        <ArrowLeft aria-hidden /> The comparison
      </ButtonLink>
      <ButtonLink href={caseUrl(suite, name, query.filter)}>All arms</ButtonLink>
    </>
  );
  return (
    <SuitePage
      suite={suite}
      filter={query.filter}
      tab="compare"
      lead={describeComparedCase(name, sides)}
      note={describeMetadata({ ...a?.metadata, ...b?.metadata })}
      controls={controls}
    >
      <CaseBrief
        prompt={b?.prompt ?? a?.prompt ?? null}
        expected={expected}
        promptNote={promptsDiffer ? 'As B had it. A’s differs.' : undefined}
      />
      {rows.map(({ baseline, candidate }) => {
        const arm = baseline[0] ?? candidate[0];
        return (
          <div
            key={arm ? armKey(arm) : ''}
            id={arm && rows.length > 1 ? armAnchor(arm) : undefined}
            className="grid scroll-mt-5 items-start gap-5 rounded-lg target:outline-2 target:outline-offset-4 target:outline-accent md:grid-cols-2"
          >
            <Side letter="A" own={baseline} others={candidate} answer={expected?.answer} />
            <Side letter="B" own={candidate} others={baseline} answer={expected?.answer} />
          </div>
        );
      })}
    </SuitePage>
  );
}

interface SideProps {
  letter: 'A' | 'B';
  own: CaseResult[];
  others: CaseResult[];
  answer?: string | null;
}

function Side({ letter, own, others, answer }: SideProps) {
  const [first] = own;
  const arms = distinct(own.map(armKey)).length;
  const batches = distinct(own.map(({ batchName }) => batchName));
  function compare(result: CaseResult) {
    const other = findCounterpart(result, others);
    if (!result.runId || !other) return null;
    return letter === 'A'
      ? { text: 'Compare with B', a: result.runId, b: other }
      : { text: 'Compare with A', a: other, b: result.runId };
  }
  const title = (
    <span className="flex items-center gap-2">
      <Badge>{letter}</Badge> {arms > 1 ? plural(arms, 'arm') : first && <ArmLabel arm={first} />}
    </span>
  );
  return (
    <div data-testid={`side-${letter}`} className="min-w-0">
      <Panel title={title} aside={batches.length === 1 && batches[0]}>
        {!first && <PanelNote>{letter} has no attempt here.</PanelNote>}
        {own.map((result) => (
          <Trial
            key={result.id}
            result={result}
            comparison={compare(result)}
            showsBatch={batches.length > 1}
            showsArm={arms > 1}
            answer={answer}
          />
        ))}
      </Panel>
    </div>
  );
}
