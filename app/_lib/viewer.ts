import { cookies, headers } from 'next/headers';
import { cache } from 'react';
import { THEME_COOKIE, TIME_ZONE_COOKIE } from '@/components/shell/cookies';
import { isShared, spoor } from '@/lib/server/backend';
import { readName } from '@/lib/server/name';
import { isTimeZone, systemTimeZone } from '@/lib/util/calendar';

/** What the layout and the page both need, looked up once a request. */
export const viewer = cache(async () => {
  const jar = await cookies();
  const zone = jar.get(TIME_ZONE_COOKIE)?.value;
  const theme = jar.get(THEME_COOKIE)?.value;
  return {
    timeZone: zone && isTimeZone(zone) ? zone : systemTimeZone(),
    theme: theme === 'light' || theme === 'dark' ? theme : undefined,
    session: isShared() ? { name: readName(await headers()) } : null,
    inventory: await spoor().getInventory(),
  };
});
