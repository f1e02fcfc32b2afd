import type { Space } from "../../config/topology.ts";
import { isFact } from "../../model/facts.ts";
import { changesOf, type Happening } from "../../model/journal.ts";
import type { Intent } from "../../model/records.ts";
import { originOf } from "../values/precedence.ts";
import type { Transition } from "./consequences.ts";

/** What the journal says of an identity's change. A link to an account that we made is in its write. */
export function happeningsOf({ type, was, is, changed, cameOrWent }: Transition): Happening[] {
  const { id: identity, departed, owner } = is.identity;
  const happenings: Happening[] = [];
  for (const { id: space, slot } of type.spaces) {
    const [before, after] = [was?.identity.links[slot], is.identity.links[slot]];
    if (before?.anchor === after?.anchor) continue;
    if (before) {
      const { anchor, dn, by } = before;
      happenings.push({ kind: "unlinked", identity, space, anchor, dn, by });
    }
    if (after && after.by !== "provisioning") {
      const { anchor, dn, by } = after;
      happenings.push({ kind: "linked", identity, space, anchor, dn, by });
    }
  }
  if (!was) return happenings;

  if (cameOrWent) happenings.push({ kind: departed ? "departed" : "returned", identity });
  if (owner && owner !== was.identity.owner) happenings.push({ kind: "owner", identity, owner });
  const names = changed.filter((name) => !isFact(name));
  if (names.length === 0) return happenings;
  const origins = names.map((name) => [
    name,
    { before: originOf(type, was.identity, name), after: originOf(type, is.identity, name) },
  ]);
  const changes = changesOf(names, was.values, is.values);
  return [
    ...happenings,
    { kind: "values", identity, changes, origins: Object.fromEntries(origins) },
  ];
}

export function happeningOfWrite(
  space: Space,
  intent: Intent,
  anchor: string,
): Happening & { kind: "write" } {
  const { identity, change, was = {}, by, ruled, theirs, disabled } = intent;
  const set = "set" in change ? change.set : {};
  const changes = changesOf(Object.keys(change.type === "delete" ? was : set), was, set);
  for (const [name, edit] of Object.entries((change.type === "modify" && change.edits) || {})) {
    changes[name] = { before: edit.remove, after: edit.add, partial: true };
  }
  const { type, dn } = change;
  const newDn = change.type === "rename" ? change.newDn : undefined;
  return {
    kind: "write",
    identity,
    space: space.id,
    anchor,
    dn,
    type,
    newDn,
    changes,
    by,
    ruled,
    theirs,
    disabled,
  };
}
