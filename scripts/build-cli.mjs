import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { englishZod, getLibraryPath, LAZY_LIBRARIES, lazyLibraries } from './bundler-plugins.mjs';
import { formatNotices, listNotices } from './notices.mjs';

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // One is an addon, one starts a file of its own, and pg asks for the last only if told to.
  external: ['better-sqlite3', 'piscina', 'pg-native'],
  plugins: [lazyLibraries, englishZod],
  // Less to parse at each start. Names and short lines stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'none',
  logLevel: 'warning',
  metafile: true,
};
const commonJs = { format: 'cjs', define: { 'import.meta.url': '__filename' } };
// Bundled CommonJS requires Node's own modules, but an ES module has no `require`.
const esModule = {
  format: 'esm',
  banner: { js: "import nodeModule from 'node:module'; const require = nodeModule.createRequire(import.meta.url);" },
};

const bundled = [];
const bundle = async (options) => bundled.push(...Object.keys((await build(options)).metafile.inputs));

rmSync('dist', { recursive: true, force: true });
await bundle({
  ...common,
  ...esModule,
  entryPoints: ['cli/spoor.ts', 'cli/worker.ts', 'cli/sql-process.ts'],
  outdir: 'dist',
  splitting: true,
});
await bundle({
  ...common,
  ...commonJs,
  entryPoints: Object.fromEntries(LAZY_LIBRARIES.map((name) => [getLibraryPath(name), name])),
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  plugins: [],
});

// The hook starts before every tool call. One CommonJS file loads far sooner than modules do.
await bundle({ ...common, ...commonJs, entryPoints: ['cli/hook.ts'], outfile: 'dist/hook.cjs', minify: true });

// Jest can't load libraries that are ES modules only, so `spoor/testing` comes as CommonJS too.
const testing = { ...common, entryPoints: ['lib/testing/index.ts'], mainFields: ['module', 'main'] };
await bundle({ ...testing, ...esModule, outfile: 'dist/testing.js' });
await bundle({ ...testing, ...commonJs, outfile: 'dist/testing.cjs' });
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', formatNotices(listNotices(bundled)));

// Its public types name no file but these, so nothing else is read. Marked as CommonJS, they serve both kinds of import.
const typed = [...readdirSync('lib/testing').map((name) => `lib/testing/${name}`), 'lib/model/contracts.ts'];
const flags =
  '--ignoreConfig --declaration --emitDeclarationOnly --noCheck --noResolve --rootDir lib --outDir dist/types';
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags.split(' '), ...typed], {
  stdio: 'inherit',
});
writeFileSync('dist/types/index.d.ts', "export * from './testing/index';\n");
writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
