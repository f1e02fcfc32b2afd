import { refusalOf, type Scene } from "../../engine/joining/directives.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Directive } from "../../model/manual-join.ts";
import { putDirective, scanDirectives } from "../../store/records/manual-joins.ts";
import type { Table } from "../../store/table.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { sceneOf } from "../../workflow/manual-joins/scene.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { Misuse } from "../refusals.ts";
import type { Site } from "../site.ts";
import { identityCalled, objectCalled } from "./naming.ts";
import { outlookOf } from "./outlook.ts";

export interface Wish extends Pick<Directive, "action" | "replace" | "asIs"> {
  /** A connector, or `CONNECTOR/OBJECT`. */
  readonly connector: string;
  /** A DN or an anchor. */
  readonly name: string;
  /** For `link`: whatever `findIdentities` takes. */
  readonly identity?: string;
}

export interface Accepted
  extends Pick<Directive, "action" | "space" | "anchor" | "identity" | "about"> {
  /** What the next run will do about it, in sentences. */
  readonly follows: readonly string[];
}

/** Checks a person's wish against the state, and stores it for the next run. `by` is their login. */
export async function direct(site: Site, wish: Wish, by: string): Promise<Accepted> {
  const { directive, accepted } = await weigh(site, wish, by);
  await site.home.table.write([putDirective(directive)]);
  await site.home.table.flush();
  return accepted;
}

/** The same, but it stores nothing. */
export async function weigh(site: Site, wish: Wish, by: string) {
  const { table } = site.home;
  const { action, replace, asIs } = wish;
  const topology = await topologyInForce(table, site.topology);
  const { space, object } = await objectCalled(site, wish.connector, wish.name);
  const type = typeNamed(topology, space.type);
  const target = action === "link" ? await identityCalled(site, type, wish.identity) : undefined;
  const what = `${space.connector} ${nameOf(object)}`;
  const verb = action === "lift" ? "lift the rulings on" : action;
  const about = target ? `link ${what} to ${labelOf(type, target)}` : `${verb} ${what}`;

  const { anchor } = object;
  const draft = {
    action,
    space: space.id,
    anchor,
    identity: target?.id,
    about,
    by,
    at: Date.now(),
  };
  const found = await sceneOf({ table, topology, asOf: draft.at }, space, draft);
  const { related, latest } = await waitingBefore(table, found);
  const identity = action === "unlink" ? ownerAfter(related, found) : target?.id;
  // Two clocks may differ, and the order must be that in which directives were given.
  const directive = { ...draft, identity, replace, asIs, at: Math.max(draft.at, latest + 1) };
  const scene = { ...found, directive };

  const refusal =
    needlessness(scene, related) ?? (related.length > 0 ? undefined : refusalOf(scene));
  if (refusal !== undefined) {
    const [message, usage] = [`Cannot ${about}: ${refusal}`, usageFor(scene)];
    throw usage ? new Misuse(message, usage) : new RejoinError(message);
  }
  const follows = related.length > 0 ? related.map(after) : outlookOf(scene);
  return { directive, accepted: { action, space: space.id, anchor, identity, about, follows } };
}

/** Of the directives that no run has taken up yet, those that may change what this one meets. */
async function waitingBefore(table: Table, { directive, holding, rival }: Scene) {
  const anchors = [directive.anchor, rival?.object.anchor];
  const identities = [directive.identity, holding?.identity.id].filter(Boolean);
  const related: Directive[] = [];
  let latest = 0;
  for await (const { directive: other } of scanDirectives(table)) {
    const isOnObject = other.space === directive.space && anchors.includes(other.anchor);
    if (isOnObject || identities.includes(other.identity)) related.push(other);
    latest = other.at;
  }
  return { related, latest };
}

function ownerAfter(related: readonly Directive[], { directive, holding, ruling }: Scene) {
  const linking = related.findLast(
    ({ action, space, anchor }) =>
      action === "link" && space === directive.space && anchor === directive.anchor,
  );
  return linking?.identity ?? holding?.identity.id ?? ruling?.identity;
}

/** A run passes over these in silence, but the person who asks has probably named the wrong object. */
function needlessness({ directive, ruling }: Scene, related: readonly Directive[]) {
  const { action, identity } = directive;
  if (action === "unlink" && identity === undefined) return "it is linked to nobody.";
  if (related.length > 0) return undefined;
  if (action === "lift" && !ruling) return "there is none.";
  if (action !== "include" || ruling?.verdict === "excluded") return undefined;
  return "it is not excluded.";
}

/** The flag that would get a refused directive through. */
function usageFor(scene: Scene): string | undefined {
  const { directive, ruling } = scene;
  if (directive.action === "include" && ruling) return "Add --all to lift the other rulings on it.";
  if (directive.action !== "link") return undefined;
  const replacing = { ...scene, directive: { ...directive, replace: true } };
  return refusalOf(replacing) === undefined ? "Add --replace to do so." : undefined;
}

function after({ about }: Directive): string {
  return `It comes after the request to ${about}, so only the run can check it. Try plan.`;
}
