import type { Failure } from "../payload.ts";

/** Lambda wraps an error's message in JSON, together with its stack. */
export function messageIn({ Error: name, Cause }: Failure): string {
  try {
    return JSON.parse(Cause).errorMessage ?? Cause;
  } catch {
    return Cause || name;
  }
}
