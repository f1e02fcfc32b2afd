// Rules hear of a change by comparing with a link's memory, which links that are older than the
// rules lack. They get it before anything new is staged, or that change would pass unheard.
import { unlessFaulty } from "../../model/errors.ts";
import type { FormerInputs, Identity, Memory, StagedObject } from "../../model/records.ts";
import { reactionFor, type Subject } from "../accounts/export-flow.ts";
import { exportsOf } from "../accounts/mirror.ts";
import { reactionOf } from "../values/import-flow.ts";
import { hearsEvents } from "./events.ts";

export function withFirstMemories(
  subject: Subject,
  object: StagedObject,
  former: FormerInputs,
): Identity {
  const { type, space, identity, values } = subject;
  const link = identity.links[space.slot];
  if (!link || identity.departed || object.missing) return identity;

  function first(side: keyof FormerInputs, recall: () => Memory | undefined) {
    const inputs = former[side];
    const memory = inputs && hearsEvents(space[side]) && unlessFaulty(recall);
    if (!inputs || !memory) return undefined;
    // What is read for the first time has yet to arrive, and its arrival is no change.
    const isKnown = (name: string) => inputs.includes(name) || !space[side].inputs.includes(name);
    const seen = Object.entries(memory.seen ?? {}).filter(([name]) => isKnown(name));
    return { ...memory, seen: Object.fromEntries(seen) };
  }
  const imported = () => reactionOf({ type, space, identity, object, by: link.by }).memory;
  const exported = () =>
    reactionFor(subject, exportsOf(type, space, values, object.attributes), link).memory;
  const isKeptUp = !link.disabled && !link.unclaimed && link.leftAt === undefined;
  const inbound = link.inbound ?? (link.excluded ? undefined : first("inbound", imported));
  const outbound = link.outbound ?? (isKeptUp ? first("outbound", exported) : undefined);
  if (inbound === link.inbound && outbound === link.outbound) return identity;
  return {
    ...identity,
    links: { ...identity.links, [space.slot]: { ...link, inbound, outbound } },
  };
}
