'use client';

import { TriangleAlert } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/states';

export default function PageError() {
  return (
    <Notice
      icon={TriangleAlert}
      title="This page could not be loaded"
      action={<Button onClick={() => location.reload()}>Try again</Button>}
    >
      Your data is untouched. The terminal that runs Spoor has the details.
    </Notice>
  );
}
