/** Browsers withhold `crypto.randomUUID` from a page that came over plain HTTP, as a team server's does. */
export const makeRandomId = (): string => window.crypto.getRandomValues(new Uint32Array(4)).join('-');
