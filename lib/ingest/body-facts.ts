// What is noted about a step's text as it passes, so that no later question has to load it.
import type { RunPart } from '../model/run';
import type { Body } from '../model/step';

export class BodyFacts {
  /** Bodies arrive in the order of their numbers. */
  note(_body: Body): void {}

  applyTo(part: RunPart): RunPart {
    return part;
  }
}
