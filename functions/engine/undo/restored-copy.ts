import type { IdentityType, Space } from "../../config/topology.ts";
import type { Change } from "../../model/change.ts";
import {
  type Identity,
  type Intent,
  type StagedObject,
  withKey,
  withLink,
} from "../../model/records.ts";
import type { Reversal } from "../../model/reversal.ts";
import { union } from "../../model/values.ts";
import { afterForeignChange, without } from "../staging/echo.ts";
import { attributeNamed } from "../values/precedence.ts";

/** Our copy of an account after a restoration, in which each value is again whose it was. */
export function restoredCopy(
  object: StagedObject,
  change: Change,
  { theirs, staysOurs }: NonNullable<Intent["restores"]>,
): StagedObject {
  let { placed } = object;
  if (!staysOurs) placed = without(placed, theirs);
  // What we took out of a shared list was ours to take, and would otherwise pass for theirs.
  for (const [name, { add }] of Object.entries((change.type === "modify" && change.edits) || {})) {
    if (placed?.[name]) placed = withKey(placed, name, union(placed[name], add));
  }
  return { ...afterForeignChange(object, theirs), placed };
}

/** In a merged list, a member whom we put back would pass for one added there, and spread. */
export function withEchoExpected(
  type: IdentityType,
  { slot, inbound }: Space,
  identity: Identity,
  { changes, referents }: Reversal,
): Identity {
  const link = identity.links[slot];
  let words = link?.words;
  for (const { to, sources, reference } of inbound.flows) {
    const word = words?.[to];
    if (!reference || !word || attributeNamed(type, to)?.authority !== "merge") continue;
    const ids = sources.flatMap(
      (name) =>
        changes[name]?.before.flatMap((value) => referents?.[name]?.[value]?.id ?? []) ?? [],
    );
    words = withKey(words, to, { ...word, values: union(word.values, ids) });
  }
  return link && words !== link.words ? withLink(identity, slot, { ...link, words }) : identity;
}
