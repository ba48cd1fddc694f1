import type { CaseResult } from '@/lib/features/benchmarks/types/cases';
import { armName } from '@/lib/features/words';
import { PERSON_GRADER } from '@/lib/model/result';
import { formatCost, formatDuration } from '@/lib/util/numbers';
import { EvidencePanel } from '../evidence/evidence-panel';
import { ReviewNote } from '../failures/review/review-note';
import { VerdictButton } from '../notes/verdict-button';
import { Grades } from '../run/grades';
import { Link } from '../ui/link';
import { Sentence } from '../ui/sentence';
import { runUrl, url } from '../ui/urls';
import { Text } from './case-brief';

interface TrialProps {
  result: CaseResult;
  /** A link to two runs side by side. */
  comparison: { text: string; a: string; b: string } | null;
  showsBatch: boolean;
  showsArm?: boolean;
  /** The reference answer that the page already shows. */
  answer?: string | null;
}

export function Trial({ result, comparison, showsBatch, showsArm, answer }: TrialProps) {
  const { id, trial, verdict, grades, output, outputIsCut, latencyMs, costUsd, costIsEstimate, runId } = result;
  const facts = [
    showsArm && armName(result),
    `Trial ${trial}`,
    showsBatch && result.batchName,
    latencyMs !== null && formatDuration(latencyMs),
    costUsd !== null && formatCost(costUsd, { isEstimate: costIsEstimate }),
  ];
  const { diagnosis, evidence } = result;
  const isOutputChecked = verdict !== 'passed' && evidence?.groups.missed.checks.some(({ found }) => found === output);
  const own = grades.find(({ grader }) => grader === PERSON_GRADER);
  return (
    <article
      aria-label={`${armName(result)}, trial ${trial}`}
      className="flex flex-col gap-1.5 px-4 pt-1.5 pb-3 not-last:border-b"
    >
      <div className="flex flex-wrap items-center gap-x-3 text-xs text-muted">
        <span className="mr-auto min-w-0 truncate">{facts.filter(Boolean).join(' · ')}</span>
        {comparison && (
          <Link href={url('/runs/compare', { a: comparison.a, b: comparison.b })} className="link-accent shrink-0">
            {comparison.text}
          </Link>
        )}
        {runId && (
          <Link href={runUrl(runId)} className="link-accent shrink-0">
            Open run
          </Link>
        )}
        <span className="-mr-2 flex">
          <VerdictButton
            resultId={id}
            verdict={verdict}
            ownReason={own ? (own.reason ?? '') : null}
            author={own?.author}
          />
        </span>
      </div>
      <Grades grades={grades} costUsd={costUsd} said={diagnosis?.sentence ?? ''} />
      {diagnosis && (
        <p data-testid="diagnosis" className="rounded-md bg-bad-soft px-3 py-1.5 wrap-anywhere">
          <Sentence text={diagnosis.sentence} />{' '}
          {diagnosis.group && (
            <Link
              href={url('/failures', { group: diagnosis.group.id })}
              className="link-accent text-xs whitespace-nowrap"
            >
              Failures like this
            </Link>
          )}
          <ReviewNote of={diagnosis} />
        </p>
      )}
      {evidence && (
        <EvidencePanel
          evidence={evidence.expected === answer ? { ...evidence, expected: null } : evidence}
          hasPassed={verdict === 'passed'}
          label={`Evidence of ${armName(result)}, ${result.batchName}, trial ${trial}`}
        />
      )}
      {output && !isOutputChecked && (
        <Text label="Output" className="max-h-64 rounded-md bg-panel px-3 py-2">
          {outputIsCut ? `${output}\n[Cut here; the source has the rest.]` : output}
        </Text>
      )}
    </article>
  );
}
