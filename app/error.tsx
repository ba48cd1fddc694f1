'use client';

import { TriangleAlert } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { useConnection } from '@/components/ui/connection';
import { Notice } from '@/components/ui/states';

export default function PageError() {
  const { state } = useConnection();
  return (
    <Notice
      icon={TriangleAlert}
      title="This page could not be loaded"
      action={
        <Button disabled={state === 'down'} onClick={() => location.reload()}>
          Try again
        </Button>
      }
    >
      Your data is untouched. The terminal that runs Spoor has the details.
    </Notice>
  );
}
