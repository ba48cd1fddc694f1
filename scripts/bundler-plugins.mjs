// esbuild plugins that keep the start of every command and worker short.

/** Each takes longer to load than most commands take to run, and few commands need it. */
export const LAZY_LIBRARIES = [
  '@pydantic/genai-prices',
  '@stdlib/math-base-special-betainc',
  '@stdlib/stats-base-dists-t-quantile',
  'ajv',
  'ajv/dist/2020.js',
  'unbash',
  'yaml',
];

/** Within dist/, without its extension. */
export const getLibraryPath = (name) => `libraries/${name.replace(/\W+/g, '-').replace(/^-/, '')}`;

/** CommonJS, since its exports can be getters and `require` does not need an `await`. */
async function writeStandIn(name) {
  const library = await import(name);
  const load = `const load = () => require('./${getLibraryPath(name)}.cjs');`;
  if (name.startsWith('@stdlib/')) return `${load} module.exports = (...args) => load()(...args);`;
  const keys = JSON.stringify(Object.keys(library).filter((key) => key !== 'default'));
  return `${load} for (const key of ${keys}) Object.defineProperty(exports, key, { get: () => load()[key] });`;
}

/** Spoor's own imports of a lazy library get a stand-in, which loads the library's own file at its first use. */
export const lazyLibraries = {
  name: 'lazy-libraries',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(?:${LAZY_LIBRARIES.join('|')})$`) }, ({ path, importer }) =>
      importer.includes('node_modules') ? undefined : { path, namespace: 'lazy', sideEffects: false },
    );
    build.onResolve({ filter: /./, namespace: 'lazy' }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace: 'lazy' }, async ({ path }) => ({ contents: await writeStandIn(path) }));
  },
};

/** Zod's messages in some sixty languages are nearly half of it. */
export const englishZod = {
  name: 'english-zod',
  setup(build) {
    build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};
