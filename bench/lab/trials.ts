const TRIALS = 3;
/** Noise matters little to a case that takes this long, and a repeat costs much. */
const LONG_SECONDS = 2;

/** The fastest of three trials, or the only one of a long case. */
export async function bestOf<Trial extends { readonly seconds: number }>(
  trial: (number: number) => Promise<Trial>,
): Promise<Trial> {
  let best = await trial(0);
  for (let number = 1; number < TRIALS && best.seconds < LONG_SECONDS; number++) {
    const next = await trial(number);
    if (next.seconds < best.seconds) best = next;
  }
  return best;
}
