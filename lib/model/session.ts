// What the server and the pages both know of signing in.
export const SIGN_IN_PATH = '/sign-in';
export const SIGN_OUT_PATH = '/sign-out';
export const WRONG_TOKEN = 'That token does not open this server.';

export interface Session {
  /** Empty if none was given. */
  name: string;
}
