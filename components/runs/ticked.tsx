'use client';

// The runs ticked for comparing. They are in the URL, so they hold across pages and filters.
import { Button, ButtonLink } from '../ui/button';
import { url } from '../ui/urls';
import { rememberInUrl, useView } from '../ui/use-view';

export function useTicked(): { ticked: string[]; toggle(id: string): void } {
  const ticked = useView().search.get('ticked')?.split(',') ?? [];
  const toggle = (id: string) => {
    const next = ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id].slice(-2);
    rememberInUrl({ ticked: next.join(',') });
  };
  return { ticked, toggle };
}

export function CompareTicked() {
  const [a, b] = useTicked().ticked;
  if (!a) return null;
  return (
    <>
      <Button look="ghost" onClick={() => rememberInUrl({ ticked: null })}>
        Untick
      </Button>
      <ButtonLink look={b ? 'primary' : 'plain'} href={b ? url('/runs/compare', { a, b }) : null}>
        {b ? 'Compare the two' : 'Tick another to compare'}
      </ButtonLink>
    </>
  );
}
