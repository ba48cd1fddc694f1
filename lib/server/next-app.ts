import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type createNext from 'next';
import { UserError } from '../util/errors';

/** A built app runs on the copy of Next that the build traced into .next/server. Development needs the whole of it. */
export function loadNext(root: string, isDevelopment: boolean): typeof createNext {
  Object.assign(process.env, { NODE_ENV: isDevelopment ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  if (isDevelopment) return createRequire(join(root, 'package.json'))('next');
  if (!existsSync(join(root, '.next', 'BUILD_ID')))
    throw new UserError('The web app is not built. Run `npm run build`.');
  // Next's own standalone server passes its configuration this way, since the copy can't load next.config.mjs.
  const { config } = JSON.parse(readFileSync(join(root, '.next', 'required-server-files.json'), 'utf8'));
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  return createRequire(join(root, '.next', 'server', 'package.json'))('next');
}
