'use client';

import type { ReactNode } from 'react';
import { Link } from '../ui/link';
import { useView } from '../ui/use-view';

export function ShowAll({ children }: { children: ReactNode }) {
  return (
    <Link href={useView().with({ all: 1 })} scroll={false} className="link-accent border-t px-4 py-2">
      {children}
    </Link>
  );
}
