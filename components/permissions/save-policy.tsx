'use client';

import { useState } from 'react';
import type { Policy } from '@/lib/model/policy';
import { Button } from '../ui/button';
import { PolicyDialog } from './policy-dialog';

export function SavePolicy({ permissions, origin }: { permissions: Policy; origin: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>Save as…</Button>
      {isOpen && (
        <PolicyDialog
          title="Save as a policy"
          description="It is kept in Spoor's database. Your settings files are never changed."
          layersOf={() => [{ name: origin, text: JSON.stringify({ permissions }), scope: 'project' }]}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
