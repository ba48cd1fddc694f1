'use client';

import { FlaskConical } from 'lucide-react';
import { request, useAction } from '../ui/api';
import { Button } from '../ui/button';
import { ErrorLine } from '../ui/states';

export function LoadSample() {
  const { run, isBusy, error } = useAction();
  return (
    <>
      <Button look="primary" disabled={isBusy} onClick={() => run(() => request('/api/ui/sample', { method: 'POST' }))}>
        {isBusy ? 'Making it up…' : 'Load sample data'}
      </Button>
      <ErrorLine>{error}</ErrorLine>
    </>
  );
}

export function SampleBanner() {
  const { run, isBusy, error } = useAction();
  return (
    <div className="flex h-7 shrink-0 items-center gap-1.5 rounded-md bg-accent-soft px-2.5 text-xs text-accent">
      <FlaskConical aria-hidden className="size-3.5" />
      <span>
        <span className="max-lg:sr-only">Made-up </span>
        <span className="max-lg:capitalize">sample</span> data
      </span>
      <button
        type="button"
        aria-label="Remove sample data"
        disabled={isBusy}
        className="ml-1 font-medium underline underline-offset-2"
        onClick={() => run(() => request('/api/ui/sample', { method: 'DELETE' }))}
      >
        {isBusy ? 'Removing…' : 'Remove'}
      </button>
      <ErrorLine>{error}</ErrorLine>
    </div>
  );
}
