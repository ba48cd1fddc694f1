// The author's summary, and the notes that they chose.
import { groupBy } from '../../../util/collections';
import { plural } from '../../../util/numbers';
import { oneLine } from '../../../util/text';
import type { ReportFacts } from './facts';
import { renderStep } from './failure-example';
import { type Content, html } from './html';
import { leftOut, note, prose, type Section } from './parts';

const BULLET = /^\s*[-*] +/;

/** Plain text, in which an empty line parts paragraphs, `- ` starts an item of a list, and backticks mark code. */
function renderText(text: string): Content {
  const blocks: { isItem: boolean; lines: string[] }[][] = [];
  let isOpen = false;
  for (const line of text.split(/\r?\n/)) {
    const [block, isItem] = [blocks.at(-1), BULLET.test(line)];
    const last = block?.at(-1);
    const piece = { isItem, lines: [line.replace(BULLET, '').trim()] };
    if (line.trim() && isItem && last?.isItem) block?.push(piece);
    else if (line.trim() && !isItem && isOpen) last?.lines.push(line.trim());
    else if (line.trim()) blocks.push([piece]);
    isOpen = line.trim() !== '';
  }
  return blocks.map((block) => {
    const texts = block.map(({ lines }) => prose(lines.join('\n')));
    return block[0]?.isItem ? html`<ul>${texts.map((one) => html`<li>${one}</li>`)}</ul>` : html`<p>${texts}</p>`;
  });
}

export const renderSummary = ({ summary }: ReportFacts): Content =>
  summary && html`<div id="summary" class="own summary"><h2>Summary</h2>${renderText(summary)}</div>`;

export function notesSection({ notes, noteCount }: ReportFacts): Section | null {
  if (notes.length === 0) return null;
  const runs = groupBy(notes, ({ run }) => run);
  const cards = notes.map(({ title, text, tags, author, example }) => {
    const facts = [
      example?.model,
      example?.step && `step ${example.step.number}`,
      author && `by ${author}`,
      tags.join(', '),
    ];
    return html`<article><header><h3>${oneLine(title, 100)}</h3>${note(facts.filter(Boolean).join(' · '))}</header>
<div class="own">${renderText(text)}</div>${example && renderStep(example)}</article>`;
  });
  return {
    id: 'notes',
    title: 'Notes',
    lead: `${plural(notes.length, 'note')} on ${plural(runs.size, 'run')}.`,
    body: [cards, leftOut(noteCount, notes.length)],
  };
}
