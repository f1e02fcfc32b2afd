import type { IdentityType, MetaverseAttribute, Space } from "../../config/topology.ts";
import type { Identity, Settled, StagedObject } from "../../model/records.ts";
import { importsOf } from "../accounts/mirror.ts";
import { afterForeignChange } from "../staging/echo.ts";
import { attributeNamed, negotiates, winnerOf, winningValues } from "./precedence.ts";

// An edit of the topology can pass an attribute from rank to negotiation or back, or take away the
// connector that a value was settled from. No value is lost by that, and no old one revived.

/** What rank had decided, where an attribute has only just come to be negotiated. */
export function inherited(
  attribute: MetaverseAttribute,
  identity: Identity,
  name: string,
): Settled | undefined {
  const ranked = { ...attribute, authority: "ranked" } as const;
  const from = attribute.authority === "merge" ? undefined : winnerOf(ranked, identity, name);
  if (from === undefined || !negotiates(attribute, from)) return identity.settled?.[name];
  return { values: winningValues(ranked, identity, name), from };
}

/** What is settled once `slot` has spoken. A value that has lapsed waits only for its heirs. */
export function stillSettled(type: IdentityType, identity: Identity, slot: string) {
  const kept: Record<string, Settled> = {};
  for (const [name, settled] of Object.entries(identity.settled ?? {})) {
    const attribute = attributeNamed(type, name);
    if (!attribute) continue;
    const heirs = heirsOf(attribute, identity, name);
    if (heirs.includes(slot) && negotiates(attribute, slot)) {
      kept[name] = { ...settled, from: slot };
    } else if (negotiates(attribute, settled.from) || heirs.some((heir) => heir !== slot)) {
      kept[name] = settled;
    }
  }
  return kept;
}

/** Where an heir goes by rank, the copy that we wrote to it becomes its own word. */
export function withInheritance(
  type: IdentityType,
  space: Space,
  identity: Identity,
  object: StagedObject,
): StagedObject {
  if (!identity.settled) return object;
  const flows = importsOf(space, object.attributes).filter(({ to }) => {
    const attribute = attributeNamed(type, to);
    if (!attribute || negotiates(attribute, space.slot)) return false;
    return heirsOf(attribute, identity, to).includes(space.slot);
  });
  return afterForeignChange(
    object,
    flows.flatMap(({ sources }) => sources),
  );
}

/** Of a value whose origin no longer negotiates: that origin or, if it is no source, its peers. */
function heirsOf(attribute: MetaverseAttribute, { settled, links }: Identity, name: string) {
  const from = settled?.[name]?.from;
  if (from === undefined || negotiates(attribute, from)) return [];
  const { sources } = attribute;
  return (sources.includes(from) ? [from] : sources).filter((slot) => links[slot]?.words?.[name]);
}
