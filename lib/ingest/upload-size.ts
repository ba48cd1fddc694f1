import { LIMITS, sizeInWords } from '../formats/limits';
import { UserError } from '../model/errors';
import { counted } from './decode';

export class TooLarge extends UserError {}

/** An upload's body. It is refused at once if its stated length is over the limit, else when that much has come. */
export function sizeChecked(body: AsyncIterable<Uint8Array>, headers: Headers): AsyncIterable<Uint8Array> {
  const check = (size: number) => {
    if (size <= LIMITS.uploadBytes) return;
    throw new TooLarge(
      `an upload may be up to ${sizeInWords(LIMITS.uploadBytes)}. Gzip it, or run spoor import on the server's machine`,
    );
  };
  check(Number(headers.get('content-length') ?? 0));
  return counted(body, check);
}
