// npm runs this before it packs, and when it installs from a git URL.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfStale, root } from './setup.mjs';

// An install that leaves out the development tools has nothing to build with.
if (existsSync(join(root, 'node_modules', 'esbuild'))) buildIfStale();
