#!/usr/bin/env node
// The hook runs before every tool call of an agent, so it goes its own way before anything else is loaded.
const [name, ...args] = process.argv.slice(2);
if (name === 'hook' && !args.includes('--help') && !args.includes('-h')) await (await import('./hook')).run(args);
else await import('./main');

export {};
