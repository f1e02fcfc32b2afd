import { disarmed } from "../text/words.ts";

/**
 * Text that holds something from a directory. It is set apart, so that right-to-left letters cannot
 * reorder what is around it. A sentence of ours runs left to right, and a bare value its own way.
 */
export function Text({
  of: text = "",
  dir = "ltr",
}: {
  of: string | undefined;
  dir?: "ltr" | "auto";
}) {
  return <bdi dir={dir}>{disarmed(text)}</bdi>;
}
