import { formatCost, formatDuration, formatScore } from '@/lib/display/numbers';
import { term } from '@/lib/filter/edit';
import type { ResultSummary } from '@/lib/model/reports';
import { Link } from '../ui/link';
import { Table } from '../ui/page';
import { StatusLabel } from '../ui/status';
import { resultsUrl, runUrl } from '../ui/urls';
import { ModelName } from '../ui/viewer';

export function ResultsTable({
  label,
  results,
  filter,
  showsSuite,
}: {
  label: string;
  results: ResultSummary[];
  filter: string;
  showsSuite?: boolean;
}) {
  const hasScores = results.some(({ score }) => score !== null);
  const hasText = results.some(({ reason, output }) => reason ?? output);
  return (
    <Table label={label}>
      <thead>
        <tr>
          <th>Verdict</th>
          <th>Case</th>
          {showsSuite && <th>Suite</th>}
          <th>Arm</th>
          <th className="num">Trial</th>
          {hasScores && <th className="num">Score</th>}
          <th className="w-full">{hasText ? 'Reason or output' : <span className="sr-only">Reason</span>}</th>
          <th className="num">Latency</th>
          <th className="num">Cost</th>
        </tr>
      </thead>
      <tbody>
        {results.map((result) => {
          const href = result.runId
            ? runUrl(result.runId, { filter })
            : resultsUrl('', term('suite', result.suite), term('case', result.case));
          const text = result.reason ?? result.output;
          return (
            <tr key={result.id} className="hover:bg-panel">
              <td>
                <StatusLabel status={result.verdict} />
              </td>
              <th scope="row" title={result.case} className="max-w-64 truncate font-medium">
                <Link href={href}>{result.case}</Link>
              </th>
              {showsSuite && <td className="max-w-48 truncate text-muted">{result.suite}</td>}
              <td className="max-w-72 truncate">
                <ModelName model={result.model} /> <span className="text-muted">{result.variant}</span>
              </td>
              <td className="num">{result.trial}</td>
              {hasScores && <td className="num">{formatScore(result.score)}</td>}
              <td title={text ?? undefined} className="max-w-0 min-w-32 truncate text-muted">
                {text}
              </td>
              <td className="num">{formatDuration(result.latencyMs)}</td>
              <td className="num">{formatCost(result.costUsd, { isEstimate: result.costIsEstimate })}</td>
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}
