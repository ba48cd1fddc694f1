const OUTCOMES = { P: { passed: true }, F: { passed: false }, E: { error: 'timed out' }, U: { score: 7 } };

/**
 * Result rows from a sketch: a word a case, a letter a trial. P passed, F failed, E errored, U unscored; a dot is a
 * case that the arm did not run. `PPF` with no spaces is three cases of one trial.
 */
export function sketch(model, outcomes, rest = {}) {
  const cases = outcomes.includes(' ') ? outcomes.trim().split(' ') : [...outcomes];
  return cases.flatMap((trials, index) =>
    [...trials.replace('.', '')].map((letter, trial) => ({
      suite: 's',
      case: `c${index + 1}`,
      model,
      trial: trial + 1,
      ...OUTCOMES[letter],
      ...(typeof rest === 'function' ? rest(index, trial) : rest),
    })),
  );
}

/** A SWE-bench submission, which names only the instances that it resolved. */
export const winners = (...numbers) =>
  JSON.stringify({ no_generation: [], no_logs: [], resolved: numbers.map((number) => `acme__shop-${number}`) });
