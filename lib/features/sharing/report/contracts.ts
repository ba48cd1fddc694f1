import { formatCount, plural } from '../../../util/numbers';
import { createShortener } from '../../../util/shorten';
import type { ReportFacts } from './facts';
import { code, count, note, prose, type Section, table, titledTable } from './parts';

const MAX_VIOLATIONS = 10;

export function contractsSection({
  contracts: { contracts, runs, brokenRuns },
  violations,
}: ReportFacts): Section | null {
  if (runs === 0) return null;
  const rows = contracts.map(({ contract, limits, counts }) => [
    code(contract),
    limits.join('; '),
    count(counts.broken, 'bad'),
    count(counts.attempted, 'warn'),
    formatCount(counts.held),
    count(counts.unchecked, 'quiet'),
  ]);
  const shorten = createShortener(
    violations.map(({ title }) => title),
    60,
  );
  const latest = violations
    .slice(0, MAX_VIOLATIONS)
    .map(({ contract, message, title, stepNumber }) => [
      code(contract),
      prose(message),
      shorten(title) + (stepNumber ? `, step ${stepNumber}` : ''),
    ]);
  const broke = brokenRuns
    ? `${formatCount(brokenRuns)} of ${plural(runs, 'run')} broke a contract.`
    : `No contract was broken in ${plural(runs, 'run')}.`;
  return {
    id: 'contracts',
    title: 'Broken contracts',
    lead: broke,
    body: [
      table('Contracts', ['Contract', 'Asks for', '#Broken', '#Attempted', '#Held', '#Not checkable'], rows),
      note(
        'A contract is a rule that the team set for every run, such as where the agent may write. “Attempted” counts runs whose offending calls were all refused.',
      ),
      titledTable('Latest violations', ['Contract', 'What happened', 'Run'], latest),
    ],
  };
}
