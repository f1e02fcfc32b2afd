import { closest, distance } from "fastest-levenshtein";

/** The known word that `typed` is probably a slip for. */
export function likelyMeant(typed: string, known: readonly string[]): string | undefined {
  const word = nearest(typed, known);
  if (word === undefined) return undefined;
  // Two swapped letters count as two edits.
  const allowed = Math.min(Math.max(2, word.length / 3), word.length - 1);
  return distance(typed.toLowerCase(), word.toLowerCase()) <= allowed ? word : undefined;
}

/** The end of a message about an unknown word: the likely one, or else all, the nearest first. */
export function suggestion(typed: string, known: readonly string[]): string {
  const meant = likelyMeant(typed, known);
  if (meant !== undefined) return `did you mean "${meant}"?`;
  const word = nearest(typed, known);
  if (word === undefined) return "remove it";
  return `use ${oneOf([word, ...known.filter((other) => other !== word)])}`;
}

export function oneOf(words: readonly string[]): string {
  const quoted = words.map((word) => `"${word}"`);
  const last = quoted.pop();
  return quoted.length > 0 ? `${quoted.join(", ")} or ${last}` : `${last}`;
}

function nearest(typed: string, known: readonly string[]): string | undefined {
  const lowered = known.map((word) => word.toLowerCase());
  return known[lowered.indexOf(closest(typed.toLowerCase(), lowered))];
}
