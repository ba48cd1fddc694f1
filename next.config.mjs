/** @type {import('next').NextConfig} */
export default {
  agentRules: false,
  poweredByHeader: false,
  devIndicators: false,
  // Everything is served over loopback, where compressing costs more time than it saves.
  compress: false,
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
};
