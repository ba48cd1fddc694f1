/** @type {import('next').NextConfig} */
export default {
  agentRules: false,
  // It traces the files that the built app needs, for scripts/bundle-next.mjs.
  output: 'standalone',
  // `npm run typecheck` checks them, so that a user's build need not.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  devIndicators: false,
  // Everything is served over loopback, where compressing costs more time than it saves.
  compress: false,
  // A page's code is loaded at its first visit, so that the server is free as soon as it has started.
  experimental: { preloadEntriesOnStart: false },
  images: { unoptimized: true },
  // Browsers ask for this when a navigation briefly drops the page's own icon.
  rewrites: async () => [{ source: '/favicon.ico', destination: '/icon.svg' }],
  turbopack: { root: import.meta.dirname },
};
