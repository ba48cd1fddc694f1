/** A model's answer to one question about one run. */
export interface ScanLabel {
  /** The question's short name, as in the filter `scan:NAME=LABEL`. */
  scan: string;
  question: string;
  label: string;
  reason: string;
  /** The steps that it cites. */
  steps: { id: string; number: number }[];
  model: string;
}

/** With the digest of the request behind it, by which a later scan knows that it need not ask again. */
export type KeptScanLabel = ScanLabel & { requestDigest: string };
