'use client';

import { useState } from 'react';
import type { Policy } from '@/lib/model/policy';
import { Button } from '../ui/button';
import { useDraft, useReopening } from '../ui/use-draft';
import { PolicyDialog } from './policy-dialog';

const DRAFT_KEY = 'policy name';

interface SavePolicyProps {
  permissions: Policy;
  origin: string;
}

export function SavePolicy(props: SavePolicyProps) {
  const [isOpen, setOpen] = useState(false);
  useReopening(DRAFT_KEY, () => setOpen(true));
  return (
    <>
      <Button onClick={() => setOpen(true)}>Save as…</Button>
      {isOpen && <SaveDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function SaveDialog({ permissions, origin, onClose }: SavePolicyProps & { onClose(): void }) {
  const draft = useDraft(DRAFT_KEY, { name: '' });
  return (
    <PolicyDialog
      title="Save as a policy"
      description="It is kept in Spoor's database. Your settings files are never changed."
      draft={draft}
      layersOf={() => [{ name: origin, text: JSON.stringify({ permissions }), scope: 'project' }]}
      onClose={onClose}
    />
  );
}
