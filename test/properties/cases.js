import fc from "fast-check";

/** The same cases on every run, unless these say otherwise. */
const seed = Number(process.env.PROPERTY_SEED ?? 1);
const scale = Number(process.env.PROPERTY_SCALE ?? 1);

export const timeout = 60_000 * scale;

/** A failure is shrunk, and names its seed. */
export function holds(count, ...property) {
  const check = property.pop();
  const always = fc.asyncProperty(...property, async (...given) => check(...given));
  return fc.assert(always, { seed, numRuns: count * scale });
}

/** For a judge that is too slow to start for each case. */
export function samples(count, arbitrary) {
  return fc.sample(arbitrary, { seed, numRuns: count * scale });
}

export const textOf = (characters, options) =>
  fc.string({ unit: fc.constantFrom(...characters), ...options });

export const inHex = (text) => Buffer.from(text).toString("hex").replace(/../g, "\\$&");

/** A text with something put in, taken out or replaced, or with its end cut off. */
export function damaged(texts, characters) {
  const removed = fc.constantFrom(0, 1, 1, 2, Number.POSITIVE_INFINITY);
  return fc
    .tuple(texts, fc.noBias(fc.nat()), removed, textOf(characters, { maxLength: 2 }))
    .map(([text, place, length, insert]) => {
      const all = [...text];
      return all.toSpliced(place % (all.length + 1), length, insert).join("");
    });
}

/** What `action` gives, or nothing if it throws the error that is meant for bad input. */
export function unlessRefused(Refusal, action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
