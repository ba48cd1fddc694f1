export interface Violation {
  contract: string;
  /** The id of the step that broke it; null where the run as a whole did. */
  step: string | null;
  message: string;
  /** The call was refused, so it was tried and not done. */
  isAttempt: boolean;
}
