import { saveCookie, THEME_COOKIE } from './cookies';

export function switchTheme(): void {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
  saveCookie(THEME_COOKIE, root.dataset.theme);
}
