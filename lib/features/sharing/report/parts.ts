// The report's few building blocks.

import { splitCodeSpans } from '../../../util/code-spans';
import { formatCount, UNKNOWN } from '../../../util/numbers';
import { oneLine } from '../../../util/text';
import { type Content, type Html, html } from './html';

export type Tone = 'bad' | 'warn' | 'good' | 'accent' | 'quiet';

export interface Section {
  id: string;
  title: string;
  /** A one-sentence summary, also shown at the top of the report. */
  lead: string;
  body: Content;
}

/** A table of so few columns fits a phone. */
const MAX_NARROW_COLUMNS = 3;

const isBlank = (cell: Content): boolean => cell === UNKNOWN || (!cell && cell !== 0);

/** A heading that starts with `#` is that of a column of figures. A column in which nothing is known is left out. */
export function table(label: string, allHeadings: string[], allRows: Content[][]): Content {
  const isKept = allHeadings.map((_, column) => allRows.some((row) => !isBlank(row[column])));
  const keep = <Cell>(cells: Cell[]) => cells.filter((_, column) => isKept[column]);
  const [headings, rows] = [keep(allHeadings), allRows.map(keep)];
  const align = (column: number) => (headings[column]?.startsWith('#') ? 'figure' : 'text');
  const head = headings.map(
    (name, column) => html`<th scope="col" class="${align(column)}">${name.replace('#', '')}</th>`,
  );
  const body = rows.map(
    (row) => html`<tr>${row.map((cell, column) => html`<td class="${align(column)}">${cell}</td>`)}</tr>`,
  );
  return (
    rows.length > 0 &&
    html`<div class="table" role="group" tabindex="0" aria-label="${label}"><table class="${headings.length > MAX_NARROW_COLUMNS && 'wide'}"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`
  );
}

export const titled = (title: string, content: Content): Content => content && html`<h3>${title}</h3>${content}`;

export const titledTable = (title: string, headings: string[], rows: Content[][]): Content =>
  titled(title, table(title, headings, rows));

/** What a report is about, so that one of results alone never speaks of runs. */
export const nameAttempts = ({ runs, results }: { runs: number; results: number }): string =>
  runs > 0 === results > 0 ? 'runs and results' : runs > 0 ? 'runs' : 'results';

export const note = (text: Content): Content => text && html`<p class="note">${text}</p>`;

export const code = (text: string): Html => html`<code>${text}</code>`;

export const prose = (sentence: string): Content =>
  splitCodeSpans(sentence).map(({ text, isCode }) => (isCode ? code(text) : text));

/** A cut may fall inside code, which is then closed. */
export function shortProse(sentence: string, limit: number): Content {
  const line = oneLine(sentence, limit);
  return prose(line.endsWith('…') && line.split('`').length % 2 === 0 ? `${line}\`` : line);
}

export const badge = (text: string, tone: Tone): Html => html`<span class="badge ${tone}">${text}</span>`;

export const count = (value: number, tone: Tone): Html =>
  html`<span class="${value ? tone : 'quiet'}">${formatCount(value)}</span>`;

export const leftOut = (total: number, shown: number): Content =>
  total > shown && note(`${formatCount(total - shown)} more not shown.`);

const percent = (share: number): string => `${(Math.min(Math.max(share, 0), 1) * 100).toFixed(1)}%`;

// Drawn in SVG, because the content security policy allows no style attribute.
const track = (marks: Html): Html =>
  html`<svg class="bar" aria-hidden="true"><rect class="track" y="3" width="100%" height="6" rx="3"/>${marks}</svg>`;

export const bar = (share: number, tone: Tone): Html =>
  track(html`<rect class="fill-${tone}" y="3" width="${percent(share)}" height="6" rx="3"/>`);

export const range = (point: number, [low, high]: [number, number]): Html =>
  track(
    html`<rect class="fill-accent" x="${percent(low)}" y="3" width="${percent(high - low)}" height="6" rx="3"/><circle cx="${percent(point)}" cy="6" r="4.5"/>`,
  );
