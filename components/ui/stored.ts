// What the browser keeps across a reload. Its storage may be full or turned off, which must not stop a form.
const PREFIX = 'spoor:';

type Place = 'localStorage' | 'sessionStorage';

export function recall(key: string, place: Place = 'localStorage'): unknown {
  try {
    return JSON.parse(window[place].getItem(PREFIX + key) ?? 'null');
  } catch {
    return null;
  }
}

/** Null removes the key. */
export function remember(key: string, value: unknown, place: Place = 'localStorage'): void {
  try {
    if (value === null) window[place].removeItem(PREFIX + key);
    else window[place].setItem(PREFIX + key, JSON.stringify(value));
  } catch {}
}

export function forgetAll(): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
}
