import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Shell } from '@/components/shell/shell';
import { viewer } from './_lib/viewer';
import './globals.css';

export const dynamic = 'force-dynamic';

export const metadata: Metadata = { title: { default: 'Spoor', template: '%s · Spoor' }, icons: '/icon.svg' };

export default async function Layout({ children }: { children: ReactNode }) {
  const { theme, timeZone, session, inventory } = await viewer();
  return (
    <html lang="en" data-theme={theme}>
      <body>
        <Shell timeZone={timeZone} session={session} inventory={inventory}>
          {children}
        </Shell>
      </body>
    </html>
  );
}
