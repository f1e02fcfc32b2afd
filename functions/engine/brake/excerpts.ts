import { isBytes, toBytes, type Value } from "../../model/values.ts";

// What a person is shown of values is stored with an inbox item, and so has to be small.

const LONGEST_VALUE = 200;
const NAMED = 3;

export function excerptOf(value: Value): string {
  if (isBytes(value)) return `(${toBytes(value).length} bytes)`;
  const rest = value.length - LONGEST_VALUE;
  return rest > 0 ? `${value.slice(0, LONGEST_VALUE)}… (${rest} more characters)` : value;
}

/** Such as `a, b, c and 7 more`. */
export function someOf(values: readonly Value[]): string {
  const named = values.slice(0, NAMED).map(excerptOf).join(", ");
  return values.length > NAMED ? `${named} and ${values.length - NAMED} more` : named;
}
