// The server renders dates and the theme, so the browser tells it these two things.
export const TIME_ZONE_COOKIE = 'spoor-zone';
export const THEME_COOKIE = 'spoor-theme';

const YEAR_S = 365 * 24 * 3600;

export function saveCookie(name: string, value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing from Safari over http
  document.cookie = `${name}=${encodeURIComponent(value)}; path=/; max-age=${YEAR_S}; samesite=lax`;
}
