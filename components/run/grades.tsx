import { Check, X } from 'lucide-react';
import type { GradeView } from '@/lib/features/runs/types';
import { FINISHED_GRADER, type GradeDetails, PERSON_GRADER } from '@/lib/model/result';
import { formatScore, formatUsd } from '@/lib/util/numbers';
import { StatusLabel } from '../ui/status';

/** Rows with no grader use their column's name, which could be misread as a verdict. */
const COLUMN_NAMES = /^(?:pass(?:ed)?|success|score|verdict|none)$/i;

function describeGrader({ grader, details, author }: GradeView): string | null {
  if (grader === FINISHED_GRADER) return 'says only whether it finished';
  if (grader === PERSON_GRADER) return `set by ${author ?? 'a person'}`;
  if (COLUMN_NAMES.test(grader)) return null;
  return details?.isModelGraded ? `by ${grader}, model-graded` : `by ${grader}`;
}

/**
 * A grade's own cost is shown only where it is not the `costUsd` that stands beside it. Beside the checks, give what
 * the page has `said` already, and a reason that would repeat either is left out.
 */
export function Grades({ grades, costUsd, said }: { grades: GradeView[]; costUsd: number | null; said?: string }) {
  return (
    <div className="flex flex-col gap-2.5">
      {grades.map((grade) => (
        <Grade key={JSON.stringify(grade)} grade={grade} shownCost={formatUsd(costUsd)} said={said} />
      ))}
    </div>
  );
}

function Grade({ grade, shownCost, said }: { grade: GradeView; shownCost: string; said?: string }) {
  const { grader, verdict, score, scores, reason, error, costUsd, details, hasChecks } = grade;
  const criteria = details?.criteria ?? [];
  // The checks say whether a criterion was met, but not what score a model gave it.
  const unlisted = criteria.filter(
    ({ score }) => !hasChecks || (details?.isModelGraded && score !== null && score % 1 > 0),
  );
  const sumsUpChecks = said !== undefined && hasChecks && criteria.length > 0 && !details?.isModelGraded;
  const named = Object.entries(scores).filter(
    ([name, value]) => !(name === grader && value === score) && !criteria.some((criterion) => criterion.name === name),
  );
  const figures = [
    ...(score === null ? [] : [`score ${formatScore(score)}`]),
    ...named.map(([name, value]) => `${name} ${formatScore(value)}`),
    ...(costUsd === null || formatUsd(costUsd) === shownCost ? [] : [`its row says ${formatUsd(costUsd)}`]),
    ...(details?.graderCostUsd === undefined ? [] : [`grading cost ${formatUsd(details.graderCostUsd)}`]),
  ];
  const problems = details?.expectations
    ? []
    : (details?.problems ?? []).filter((problem) => !reason?.includes(problem));
  return (
    <div className="flex flex-col gap-0.5 wrap-anywhere">
      <p className="flex flex-wrap gap-x-2 text-muted">
        <StatusLabel status={verdict} />
        {[describeGrader(grade), ...(grader === PERSON_GRADER ? [] : figures)].filter(Boolean).join(' · ')}
      </p>
      <p className="whitespace-pre-wrap empty:hidden">
        {[sumsUpChecks ? null : reason, error, ...problems].filter((text) => text && !said?.includes(text)).join('\n')}
      </p>
      {details?.expectations && !hasChecks && <Expectations {...details.expectations} />}
      {unlisted.map(({ name, score, passed, reasoning }) => (
        <p key={name + reasoning} className="flex gap-2">
          <span className="w-9 shrink-0 text-muted tabular-nums">
            {score === null && passed !== undefined ? (passed ? 'met' : 'unmet') : formatScore(score)}
          </span>
          <span className="min-w-0">
            <span className="mr-1 font-medium">{name}</span> <span className="text-muted">{reasoning}</span>
          </span>
        </p>
      ))}
    </div>
  );
}

function Expectations({ found, missed, unexpected }: NonNullable<GradeDetails['expectations']>) {
  const lines = [
    ...missed.map((phrase) => ({ phrase, word: 'missed', isGood: false })),
    ...unexpected.map((phrase) => ({ phrase, word: 'unexpected', isGood: false })),
    ...found.map((phrase) => ({ phrase, word: 'found', isGood: true })),
  ];
  return (
    <ul aria-label="Expectations" className="flex flex-wrap gap-1.5 pt-1">
      {lines.map(({ phrase, word, isGood }) => (
        <li
          key={word + phrase}
          className={`flex items-center gap-1 rounded px-1.5 ${isGood ? 'bg-good-soft text-good' : 'bg-bad-soft text-bad'}`}
        >
          {isGood ? <Check aria-hidden className="size-3 shrink-0" /> : <X aria-hidden className="size-3 shrink-0" />}
          {word} <span className="text-ink">{phrase}</span>
        </li>
      ))}
    </ul>
  );
}
