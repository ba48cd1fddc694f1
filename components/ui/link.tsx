import NextLink from 'next/link';
import type { ComponentProps } from 'react';

/** Never prefetches: a page holds hundreds of links, and each would run its queries. */
export function Link({ className = 'link', ...props }: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} className={className} {...props} />;
}
