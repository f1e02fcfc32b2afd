import type { Flow } from "../rules.ts";
import { identitySide } from "../stated/mentions.ts";
import { distinct, nameOf } from "../stated/part.ts";
import type { StatedType } from "../stated/type.ts";
import { type Metaverse, referredTypes } from "./metaverse.ts";
import type { SpaceRules } from "./space.ts";

// What the rules of any type need to know about the identities that their references point to.

/** The attributes of a type that references resolve `by`. */
export function keysOf(
  type: string,
  spaces: readonly SpaceRules[],
  metaverse: Metaverse,
): string[] {
  const keyIn = ({ reference }: Flow) => (reference?.types.includes(type) && reference.by) || [];
  const flows = spaces.flatMap(({ inbound, outbound }) => [...inbound.flows, ...outbound.flows]);
  return existing(flows.flatMap(keyIn), type, metaverse);
}

/** The attributes of a type that other identities borrow. */
export function lentBy(
  type: string,
  borrowers: readonly StatedType[],
  metaverse: Metaverse,
): string[] {
  const borrowed = borrowers.flatMap((borrower) =>
    identitySide(borrower).uses.filter(
      (use) =>
        use.kind === "borrowed" &&
        referredTypes(metaverse, borrower.name, use.reference).includes(type),
    ),
  );
  return existing(borrowed.map(nameOf), type, metaverse);
}

function existing(names: readonly string[], type: string, metaverse: Metaverse): string[] {
  return distinct(names)
    .filter((name) => metaverse.get(type)?.attributes.has(name))
    .sort();
}
