/** Shows what a sentence puts between backticks as code. */
export function Sentence({ text }: { text: string }) {
  // Backticks inside a quotation belong to the message that is quoted.
  return text.split(/(“[^”]*”|`[^`]+`)/).map((piece, index) =>
    index % 2 && piece.startsWith('`') ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: a piece is its position
      <code key={index} className="text-[0.92em] wrap-anywhere">
        {piece.slice(1, -1)}
      </code>
    ) : (
      piece
    ),
  );
}
