// Small signs beside a verdict or a figure that a person or a model gave.
import { Bot, Gavel } from 'lucide-react';

export function OwnVerdictMark({
  author = 'a person',
  title = `Set by ${author}`,
}: {
  author?: string;
  title?: string;
}) {
  return (
    <span title={title} className="shrink-0">
      <Gavel aria-label={title} className="size-3 text-muted" />
    </span>
  );
}

export function ModelGradedMark({ title = 'A model gave this' }: { title?: string }) {
  return (
    <span title={title} className="shrink-0">
      <Bot aria-label={title} className="size-3.5 text-muted" />
    </span>
  );
}
