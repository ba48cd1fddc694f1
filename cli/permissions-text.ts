// The permission reports, for a terminal.

import type {
  CallLocation,
  MatrixLine,
  PermissionCell,
  PermissionMatrix,
  PolicyCoverage,
  ReplaySummary,
  RiskCell,
  RiskMap,
} from '../lib/features/permissions/types';
import {
  CALL_RISK_WORDS,
  describeBasis,
  describeGrants,
  describeRisks,
  describeShare,
  REPLAY_CAVEAT,
  RISK_WORDS,
} from '../lib/features/permissions/words';
import { REFUSER_WORDS } from '../lib/features/words';
import { DECISIONS } from '../lib/model/policy';
import { formatCount, formatPercent, plural } from '../lib/util/numbers';
import { createShortener } from '../lib/util/shorten';
import { oneLine } from '../lib/util/text';
import { table } from './output';
import { describeFindings } from './permissions-review-text';

const MAX_ROWS = 15;
const MAX_COLUMNS = 6;

export const callText = ({ tool, text }: CallLocation): string => oneLine(`${tool} ${text}`, 70);

/** A heading and the first of its rows; nothing if there are none. */
export function section(
  heading: string,
  rows: string[][],
  numeric: number[] = [],
  total = rows.length,
  limit = MAX_ROWS,
): string {
  if (total === 0) return '';
  const shown = rows.slice(0, limit);
  const rest = total > shown.length ? `\n… and ${formatCount(total - shown.length)} more` : '';
  return `${heading}\n${(table(shown, numeric) + rest).replace(/^/gm, '  ')}`;
}

export const fullSection = (heading: string, rows: string[][], numeric: number[] = []) =>
  section(heading, rows, numeric, rows.length, Infinity);

export const paragraphs = (...texts: string[]): string => texts.filter(Boolean).join('\n\n');

export function describeReplay(replay: ReplaySummary): string {
  if (replay.runs === 0) return `There is no run of Claude to replay. ${describeBasis(replay)}`.trim();
  const shorten = createShortener(
    replay.stoppedRuns.map((run) => run.case ?? run.title),
    30,
  );
  const totals = DECISIONS.map((decision) => `${formatCount(replay[decision])} ${decision}`).join(', ');
  return paragraphs(
    `Policy "${replay.policy}" on ${plural(replay.calls, 'call')}: ${totals}.\n${describeBasis(replay)}`,
    section(
      `${describeShare(replay.stoppedRunCount, replay)} would have been stopped. ${REPLAY_CAVEAT}`,
      replay.stoppedRuns.map(({ id, title, call, ...run }) => [
        id,
        shorten(run.case ?? title),
        `step ${call.step}`,
        call.decision,
        callText(call),
      ]),
      [],
      replay.stoppedRunCount,
    ),
    section(
      `The prediction differs from the record for ${plural(replay.disagreeingCalls, 'call')}:`,
      replay.disagreements.map((one) => [
        formatCount(one.calls),
        callText(one),
        `predicted ${one.decision}`,
        one.recorded === 'ran' ? 'but ran' : `but denied by ${REFUSER_WORDS[one.recorded]}`,
      ]),
      [0],
    ),
  );
}

const STATE_WORDS = { unused: 'never used', 'not-offered': 'not offered', unknown: 'unknown' };

function describeRiskMap(map: RiskMap): string {
  const { rows, columns, by } = map;
  const cellText = ({ calls, grantedRuns }: RiskCell) =>
    calls === 0 && grantedRuns ? 'granted, 0' : formatCount(calls);
  const shown = columns.length > 1 ? columns.slice(0, MAX_COLUMNS) : [];
  const head = ['', 'All', ...shown.map(({ value }) => value ?? `no ${by}`)];
  const lines = rows.map(({ risk, total, cells }) => [
    CALL_RISK_WORDS[risk].name,
    ...[total, ...cells.slice(0, shown.length)].map(cellText),
  ]);
  const heading = `Calls by risk. ${describeRisks(map)} ${describeGrants(map)}`.trim();
  return lines.length ? fullSection(heading, [head, ...lines], [...head.keys()].slice(1)) : '';
}

function describeMatrix({ rows, columns, by }: PermissionMatrix): string {
  const cellText = (cell: PermissionCell) =>
    cell.state === 'used'
      ? [cell.ran, cell.errored, cell.denied].map(formatCount).join(' / ')
      : STATE_WORDS[cell.state];
  const shown = columns.length > 1 ? columns.slice(0, MAX_COLUMNS) : [];
  const line = (risk: string, name: string, { total, cells }: MatrixLine) => [
    risk,
    name,
    ...[total, ...cells.slice(0, shown.length)].map(cellText),
  ];
  const used = rows.filter(({ total }) => total.state === 'used');
  const unused = rows.filter((row) => !used.includes(row)).map(({ name }) => name);
  const lines = used.flatMap((row) => [
    line(RISK_WORDS[row.risk], row.name, row),
    ...(row.uses ?? []).slice(0, MAX_ROWS).map((use) => line('', `  ${use.name}`, use)),
  ]);
  const head = ['', '', 'All', ...shown.map(({ value }) => value ?? `no ${by}`)];
  const numeric = head.map((_, index) => index).slice(2);
  return paragraphs(
    lines.length
      ? fullSection('As recorded (ran / errored / denied):', [head, ...lines], numeric)
      : 'No tool was called.',
    columns.some(({ guestRuns }) => guestRuns)
      ? 'A call counts under the model that made it; --under-test counts it under its run’s.'
      : '',
    columns.length > MAX_COLUMNS
      ? `${plural(columns.length - MAX_COLUMNS, 'more column is', 'more columns are')} counted only under All; --json has them.`
      : '',
    unused.length ? `Offered, never used: ${unused.join(', ')}` : '',
  );
}

export function describeReport(report: PolicyCoverage & { matrix: PermissionMatrix; risks: RiskMap }): string {
  const { rules, findings, prompts } = report;
  const decided =
    report.unpromptedShare === null
      ? 'no call to decide'
      : `${formatPercent(report.unpromptedShare)} of calls decided without a prompt`;
  const shares = `${report.rulesExercised} of ${plural(rules.length, 'rule')} exercised; ${decided}:`;
  return paragraphs(
    describeRiskMap(report.risks),
    describeMatrix(report.matrix),
    describeReplay(report),
    fullSection(
      shares,
      rules.map(({ list, rule, calls }) => [formatCount(calls), list, rule]),
      [0],
    ),
    findings.length ? `Findings:\n${describeFindings(findings).replace(/^(?=.)/gm, '  ')}` : '',
    section(
      'The prompts that recur most:',
      prompts.map((one) => [formatCount(one.calls), callText(one.example), one.rules.join(', ') || one.reason]),
      [0],
    ),
  );
}
