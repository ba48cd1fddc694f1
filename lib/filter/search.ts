// Text search means the same in the index and in code: whole words in order, in any letter case.
import type { Body } from '../model/step';
import { stripAnsi } from '../util/text';

export interface Snippet {
  step: string | null;
  /** For a hit in a grade: its part, such as `failed check`, or an artifact's name. */
  place?: string;
  before: string;
  match: string;
  after: string;
}

const WORD = /[\p{L}\p{N}\p{Co}]+/gu;
const CHARS_BEFORE = 50;
const CHARS_AFTER = 130;

export interface Phrase {
  words: string[];
  /** Written with a closing `*`: the last word is a prefix. */
  isPrefix: boolean;
}

export const parsePhrase = (text: string): Phrase => ({ words: text.match(WORD) ?? [], isPrefix: text.endsWith('*') });

/** The text in a body's JSON. */
export function collectJsonText({ json }: Body): string[] {
  const texts: string[] = [];
  const pending = [json];
  for (const value of pending) {
    if (typeof value === 'string' || typeof value === 'number') texts.push(String(value));
    else if (typeof value === 'object' && value) for (const inner of Object.values(value)) pending.push(inner);
  }
  return texts;
}

/** All the text of a body that a search looks at. */
export const searchableText = (body: Body): string =>
  stripAnsi((body.text ? [body.text] : []).concat(collectJsonText(body)).join('\n'));

/** Matches some phrases, one straight after another. */
export function toPhrasePattern(...phrases: Phrase[]): RegExp {
  const [letter, gap] = [String.raw`[\p{L}\p{N}]`, String.raw`[^\p{L}\p{N}]+`];
  const parts = phrases.map(({ words, isPrefix }) => words.join(gap) + (isPrefix ? `${letter}*` : ''));
  return new RegExp(`(?<!${letter})${parts.join(gap)}(?!${letter})`, 'giu');
}

export function cutSnippet(text: string, start: number, end: number): Omit<Snippet, 'step'> {
  const cut = (from: number, to: number) => text.slice(Math.max(from, 0), to).replace(/\s+/g, ' ').toWellFormed();
  return {
    before: (start > CHARS_BEFORE ? '…' : '') + cut(start - CHARS_BEFORE, start).trimStart(),
    match: cut(start, end),
    after: cut(end, end + CHARS_AFTER).trimEnd() + (end + CHARS_AFTER < text.length ? '…' : ''),
  };
}
