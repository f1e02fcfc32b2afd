import { randomInt } from "node:crypto";

/** Without look-alikes, and with signs that most keyboards have and that no markup gives meaning. */
const KINDS = ["abcdefghijkmnpqrstuvwxyz", "ABCDEFGHJKLMNPQRSTUVWXYZ", "23456789", "!?%+"];
const CHARACTERS = KINDS.join("");
/** Active Directory cuts a name at these, and forbids each part of three characters or more. */
const BETWEEN_PARTS = /[,.\-_#\s]/;
const SHORTEST_PART = 3;

/** A password that meets Active Directory's rule of complexity for an account with these names. */
export function randomPassword(length: number, names: readonly string[]): string {
  const parts = names
    .flatMap((name) => name.toLowerCase().split(BETWEEN_PARTS))
    .filter((part) => part.length >= SHORTEST_PART);
  const draw = () => CHARACTERS.charAt(randomInt(CHARACTERS.length));
  for (;;) {
    const characters = Array.from({ length }, draw);
    const password = characters.join("");
    const hasEveryKind = KINDS.every((kind) => characters.some((one) => kind.includes(one)));
    if (hasEveryKind && !parts.some((part) => password.toLowerCase().includes(part))) {
      return password;
    }
  }
}
