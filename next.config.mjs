/** @type {import('next').NextConfig} */
export default {
  agentRules: false,
  poweredByHeader: false,
  devIndicators: false,
  // Everything is served over loopback, where compressing costs more time than it saves.
  compress: false,
  images: { unoptimized: true },
  // Browsers ask for this when a navigation briefly drops the page's own icon.
  rewrites: async () => [{ source: '/favicon.ico', destination: '/icon.svg' }],
  turbopack: { root: import.meta.dirname },
};
