// What one evaluation may use. It is counted and not timed, so an expression fails on every machine
// or on none. Evaluation is synchronous, so one count serves all.

const MOST_STEPS = 30_000_000;
const MOST_BUILT = 250_000_000;
const CHARACTERS_IN_A_STEP = 50;
/** What an item of a list counts for beside its text. */
export const ITEM_SIZE = 16;

let steps = 0;
let built = 0;

export function renewAllowance(): void {
  steps = 0;
  built = 0;
}

export function spendSteps(count: number): void {
  steps += count;
  if (steps > MOST_STEPS) throw TOO_SLOW;
  if (built > MOST_BUILT) throw TOO_LARGE;
}

/** For a value that is about to be handed on, and so to be gone through. */
export function spendOn(value: unknown, isNew: boolean): void {
  const size = sizeOf(value);
  if (isNew) built += size;
  spendSteps(size / CHARACTERS_IN_A_STEP);
}

/** For a function whose result may be far larger than its operands, to ask before it builds that. */
export function requireRoom(size: number): void {
  if (built + size <= MOST_BUILT) return;
  built += size;
  throw TOO_LARGE;
}

// Made once, since `exists` goes on after a failure, and would make one for each item.
const TOO_SLOW = new Error(`it takes more than ${MOST_STEPS} steps`);
const TOO_LARGE = new Error(`it builds more than ${MOST_BUILT} characters`);

function sizeOf(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length;
  if (typeof value !== "object" || value === null) return 0;
  let size = 0;
  for (const item of Array.isArray(value) ? value : Object.entries(value)) {
    size += ITEM_SIZE + sizeOf(item);
  }
  return size;
}
