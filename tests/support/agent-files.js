import { readFileSync } from 'node:fs';

export const fixture = (name) => readFileSync(`tests/fixtures/formats/${name}`, 'utf8');

export const fixtures = (...names) => Object.fromEntries(names.map((name) => [name, fixture(name)]));

export const recordsOf = (name) =>
  fixture(name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** A run's steps as one line each. */
export const outline = ({ steps }) =>
  steps.map((step) =>
    step.kind === 'tool'
      ? `${step.tool} (${step.toolKind}, ${step.outcome}) ${step.summary}`.trim()
      : `${step.event ?? step.kind}: ${step.summary}`,
  );

export const tokens = (input, output, cacheRead = 0, cacheWrite = 0) => ({ input, output, cacheRead, cacheWrite });
