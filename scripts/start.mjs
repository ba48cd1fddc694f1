import { ensureBuilt } from './setup.mjs';

ensureBuilt();
// npm runs scripts in the project's folder, but the user's paths are relative to where they stand.
process.chdir(process.env.INIT_CWD ?? process.cwd());
process.argv.splice(2, 0, 'serve');
await import('../dist/spoor.js');
