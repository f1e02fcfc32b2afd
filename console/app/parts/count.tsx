import { numeral } from "../text/numbers.ts";

/** A zero steps back, so that the other numbers in a table stand out. */
export function Count({ of: count }: { of: number }) {
  return <span class={count === 0 ? "faint" : undefined}>{numeral(count)}</span>;
}
