import { isTarget } from "../../engine/follow-up/consequences.ts";
import {
  endedBy,
  type Holding,
  isOnlySource,
  mistakenWrites,
  type Scene,
} from "../../engine/joining/directives.ts";
import { unmerged } from "../../engine/joining/unmerge.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { isFact } from "../../model/facts.ts";
import { isProjection } from "../../model/manual-join.ts";
import { changedAttributes } from "../../model/values.ts";

/** What a person should know will follow from their directive. */
export function outlookOf(scene: Scene): string[] {
  const endings = endedBy(scene).flatMap((holding) => [
    ofIdentity(scene, holding),
    ...ofAccounts(scene, holding),
  ]);
  return [...endings, ...ofObject(scene)];
}

function ofIdentity({ type, space, now, rival }: Scene, holding: Holding): string {
  const { identity, object } = holding;
  const loses = `The link of ${labelOf(type, identity)} to ${space.connector} ${nameOf(object)} ends`;
  if (holding === rival)
    return `${loses}. That object is not deleted, and is left to the join rules.`;
  if (isOnlySource(holding, now)) {
    const accounts = type.spaces.flatMap((other) => {
      const link = other !== space && isTarget(other) && identity.links[other.slot];
      return link
        ? ` ${other.connector} ${nameOf(link)} is then deprovisioned, unless you unlink it before the run.`
        : [];
    });
    return `${loses}. It is their only source, so they depart.${accounts.join("")}`;
  }
  const lost = changedAttributes(valuesOf(type, identity), valuesOf(type, unmerged(holding, now)))
    .filter((name) => !isFact(name))
    .map((name) => type.attributes.get(name)?.spelling ?? name);
  const values = lost.length > 0 ? `, and with it what that gave them: ${lost.join(", ")}` : "";
  const another = space.provision && !identity.departed ? " They get another account." : "";
  const origin = isProjection(identity.links[space.slot]?.by)
    ? " The identity was made from this object, and its accounts stay with the other sources."
    : "";
  return `${loses}${values}.${another}${origin}`;
}

function ofAccounts(scene: Scene, holding: Holding): string[] {
  const { space, identity, tenure } = holding;
  const isAdopted = isTarget(space) && identity.links[space.slot]?.by !== "provisioning";
  if (isAdopted && !tenure && !scene.directive.asIs) {
    return ["The journal does not go back to that link, so what we wrote to the account stays."];
  }
  return [...mistakenWrites(scene, holding)].map(([{ connector, attributes, slot }, writes]) => {
    const names = writes.flatMap(({ changes, newDn }) => [
      ...Object.keys(changes).map((name) => attributes.get(name) ?? name),
      ...(newDn ? ["the DN"] : []),
    ]);
    const enables = identity.links[slot]?.disabled ? " That enables the account again." : "";
    return `What we wrote in ${connector} is put back, unless edited since: ${[...new Set(names)].join(", ")}.${enables}`;
  });
}

function ofObject({ directive, space, holding }: Scene): string[] {
  const byRules = space.project ? "joins or projects by the rules" : "is left to the join rules";
  switch (directive.action) {
    case "link":
      if (holding?.identity.id === directive.identity)
        return ["It is linked so already, and now stays so even if it goes and comes back."];
      return [
        isTarget(space) ? "Their values are then written to it." : "Its values then flow to them.",
      ];
    case "unlink":
      return [`It ${byRules}, which no longer link it to that identity.`];
    case "exclude":
      return ["It is not joined, projected or written, and keeps nobody waiting."];
    case "project":
      return [
        "It becomes an identity of its own, whatever its keys.",
        ...(space.project ? [] : ["It is not written to until a source joins that identity."]),
        ...(space.inbound.flows.length > 0 || space.mirror
          ? []
          : [`Nothing is imported from ${space.connector}, so the identity has no values.`]),
      ];
    default:
      return [`Unless it is linked, it ${byRules}.`];
  }
}
