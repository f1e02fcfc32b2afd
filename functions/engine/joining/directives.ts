import type { IdentityType, Space } from "../../config/topology.ts";
import type { Consents } from "../../model/approval.ts";
import { unlessFaulty } from "../../model/errors.ts";
import {
  type Directive,
  isProjection,
  PROJECTED_BY_HAND,
  type Ruling,
} from "../../model/manual-join.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { except, union } from "../../model/values.ts";
import { hasVanished, standingOf } from "../rules/scope.ts";
import { nameOf } from "../values/facts.ts";
import { reactionOf } from "../values/import-flow.ts";
import { labelOf } from "../values/labels.ts";
import { predecessorOf, type Tenure, type WriteEntry, writesToAccount } from "./tenure.ts";
import { type Mistake, unmerged } from "./unmerge.ts";

/** An object and the identity that has it. */
export interface Holding extends Mistake {
  readonly object: StagedObject;
}

/** All that a directive is about, as it stands. */
export interface Scene {
  readonly directive: Directive;
  readonly type: IdentityType;
  readonly space: Space;
  readonly now: number;
  readonly object?: StagedObject;
  readonly ruling?: Ruling;
  /** What approvers have answered about its import. */
  readonly consents?: Consents;
  /** The object's present link. */
  readonly holding?: Holding;
  /** The identity that the directive names. */
  readonly identity?: Identity;
  /** That identity's link to another object of the space, which is still there. */
  readonly rival?: Holding;
}

/** Says why a directive cannot be carried out, and what to do, if it cannot. */
export function refusalOf(scene: Scene): string | undefined {
  const { directive, object } = scene;
  if (directive.action === "include" || directive.action === "lift") return undefined;
  if (!object || (object.missing && !scene.holding)) return "the object is no longer there.";
  if (directive.action === "link") return refusalToLink(scene, object);
  if (directive.action === "project") return refusalToProject(scene, object);
  return directive.action === "unlink" ? refusalToUnlink(scene) : undefined;
}

function refusalToLink(scene: Scene, object: StagedObject): string | undefined {
  const { directive, type, space, now, ruling, holding, identity, rival } = scene;
  if (!identity) return "the identity is no longer there.";
  if (holding?.identity.id === identity.id) return undefined;
  if (ruling?.verdict === "excluded") return EXCLUDED;
  if (hasVanished(space, object, now)) return object.missing ? MISSING : OUT_OF_SCOPE;
  const label = labelOf(type, identity);
  if (identity.departed && !space.project) {
    return `${label} has no right to an account. Link their record in a source first.`;
  }
  if (rival && !directive.replace) {
    return `${label} has ${nameOf(rival.object)} there already, which would have to be replaced.`;
  }
  return undefined;
}

function refusalToUnlink({ directive, type, now, holding }: Scene): string | undefined {
  if (!holding) return undefined;
  const label = labelOf(type, holding.identity);
  if (holding.identity.id !== directive.identity) return `it now belongs to ${label}.`;
  if (!isOnlySource(holding, now)) return undefined;
  return `it is the only source of ${label}, who would depart. If it is someone else's, use link or project; if it is nobody's, use exclude.`;
}

function refusalToProject(scene: Scene, object: StagedObject): string | undefined {
  const { type, space, now, ruling, holding } = scene;
  if (ruling?.verdict === "excluded") return EXCLUDED;
  if (object.missing) return MISSING;
  if (standingOf(space, object, now) === "out") return OUT_OF_SCOPE;
  const isOrigin = holding && isProjection(holding.identity.links[space.slot]?.by);
  // An anchor that came back may have been given to someone new.
  if (!isOrigin || hasSucceeded(holding.tenure)) return refusalByRules(scene, object);
  return `${labelOf(type, holding.identity)} was made from it already. Unlink the objects that do not belong there instead.`;
}

/** The import rules have their say on any addition. An open approval or a fault ends in the inbox. */
function refusalByRules({ type, space, holding, consents }: Scene, object: StagedObject) {
  if (space.inbound.rules.length === 0) return undefined;
  const identity = { id: "", type: type.name, links: {} };
  const meeting = { type, space, identity, object, by: PROJECTED_BY_HAND };
  // The answers about a link end with it.
  const reaction = unlessFaulty(() => reactionOf(meeting, holding ? undefined : consents));
  if (!reaction?.aborted) return undefined;
  const answers = reaction.asks.map(({ answer }) => answer);
  if (answers.includes("refused")) {
    return "approval of its addition was refused, or has expired. It is asked for again when its data changes.";
  }
  if (answers.includes(undefined)) return undefined;
  return "an import rule aborts its addition. Change the rule or the data first.";
}

const EXCLUDED = "it is excluded. Include it first.";
const MISSING = "the last read did not show it.";
const OUT_OF_SCOPE = "it is outside the connector's scope. Widen the scope first.";

export function isOnlySource(holding: Holding, now: number): boolean {
  return !holding.identity.departed && unmerged(holding, now).departed !== undefined;
}

function hasSucceeded(tenure: Tenure | undefined): boolean {
  return tenure !== undefined && predecessorOf(tenure) !== undefined;
}

/** The links that a directive ends. */
export function endedBy({ directive, holding, rival }: Scene): Holding[] {
  const { action, identity } = directive;
  if (action === "include" || action === "lift") return [];
  if (action !== "link") return holding ? [holding] : [];
  if (holding?.identity.id === identity) return [];
  return [holding, rival].filter((one) => one !== undefined);
}

/** What stands for the directive's object once it is carried out. */
export function rulingAfter({ directive, ruling, holding }: Scene): Ruling {
  const { action, space, anchor, identity, by, at } = directive;
  const plain = { space, anchor, apart: ruling?.apart ?? [], by, at };
  const apart = union(plain.apart, holding && [holding.identity.id]);
  switch (action) {
    case "link":
      return { ...plain, verdict: "link", identity, apart: except(apart, [identity ?? ""]) };
    case "unlink":
      return keptApart(directive, anchor, ruling, identity);
    case "project":
      return { ...plain, verdict: "project", apart };
    case "exclude":
      return { ...plain, verdict: "excluded" };
    case "include":
      return ruling && ruling.verdict !== "excluded" ? ruling : plain;
    case "lift":
      return { ...plain, apart: [] };
  }
}

/** The ruling on an object that is taken from an identity, and left to the join rules. */
export function keptApart(
  { space, by, at }: Directive,
  anchor: string,
  ruling: Ruling | undefined,
  identity: string | undefined,
): Ruling {
  const apart = union(ruling?.apart, identity === undefined ? [] : [identity]);
  const verdict = ruling?.verdict === "excluded" ? "excluded" : undefined;
  return { space, anchor, verdict, apart, by, at };
}

/** Our writes that were meant for someone else, by the space that they went to. Oldest first. */
export function mistakenWrites(scene: Scene, holding: Holding): Map<Space, WriteEntry[]> {
  const { action, asIs } = scene.directive;
  const { type, space, identity, tenure } = holding;
  if (asIs || !tenure) return new Map();
  const isOwnLink = holding === scene.holding;
  // A leaver's account would be enabled again, which is right only if it never was theirs.
  const staysDisabled = identity.links[space.slot]?.disabled && !(isOwnLink && action === "unlink");
  const isAdopted = tenure.start.kind === "linked" && !staysDisabled;
  // A leaver's accounts were given the values of the newcomer who was taken for them.
  const wasUsurped =
    isOwnLink && action !== "exclude" && hasSucceeded(tenure) && isOnlySource(holding, scene.now);
  const spaces = type.spaces.filter((one) => (one === space ? isAdopted : wasUsurped));
  const writes = spaces.map((one) => [one, writesToAccount(one, identity, tenure.since)] as const);
  return new Map(writes.filter(([, some]) => some.length > 0));
}
