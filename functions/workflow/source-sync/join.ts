import type { IdentityType, Space } from "../../config/topology.ts";
import { type Ambiguity, match, type Party } from "../../engine/joining/join.ts";
import { checkKeys } from "../../engine/joining/terms.ts";
import { readable } from "../../engine/values/facts.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { labelFor, raiseAmbiguity } from "../joining/ambiguity.ts";
import { linkMatches, type Matched } from "../joining/matches.ts";
import { Neighbourhood } from "../joining/neighbourhood.ts";
import { renewLinks } from "../joining/standing.ts";

/**
 * Where an unlinked object starts. With several projecting connectors, all of them join before any
 * projects, since one may supply the key by which another's object finds its identity.
 */
export function firstJoinStep(type: IdentityType, space: Space): "join" | "project" {
  const hasRival = type.spaces.some((other) => other.project && other !== space);
  return space.project && !hasRival ? "project" : "join";
}

/** Links unlinked objects to identities. Those that find none wait for their turn to project. */
export async function join(batch: Batch): Promise<void> {
  const { space, ledger, cases } = batch;
  const { unmatched } = await joinObjects(batch);
  for (const { id } of unmatched) {
    ledger.enqueue("project", space.id, { id });
    cases.keep(id);
  }
}

/** Gives, as `unmatched`, the objects that are left for projection. */
export async function joinObjects(batch: Batch) {
  const { space, ledger, cases } = batch;
  const around = new Neighbourhood(batch);
  const parties = await around.load("object", idsIn(batch));
  for (const { id, linked } of parties) {
    if (!linked) continue;
    ledger.enqueue("flow", space.id, { id });
    cases.keep(id);
  }
  const unlinked = parties.filter((party) => !party.linked);
  const renewed = await renewLinks(batch, around, unlinked);
  const subjects = unlinked.filter(
    (one) => !renewed.has(one.id) && around.standingOf(one) !== "out",
  );
  await around.surround("object", subjects);

  const matched: Matched[] = [];
  const unmatched: Party[] = [];
  for (const subject of subjects) {
    const found = match(subject, around.lookUp);
    if (found.kind === "link") matched.push({ subject, match: found });
    else if (found.kind === "ambiguous") leaveAmbiguous(batch, around, subject, found);
    else if (hasAllKeys(batch, around, subject)) unmatched.push(subject);
  }
  await linkMatches(batch, around, matched, "join");
  const mayProject = ({ id }: Party) => space.project || around.standsAlone(id);
  return { around, unmatched: unmatched.filter(mayProject) };
}

/** An object whose key cannot be computed may be anyone's, so it is not projected. */
function hasAllKeys(batch: Batch, around: Neighbourhood, party: Party): boolean {
  const { space, cases } = batch;
  const object = around.objects.get(party.id);
  if (!object) return false;
  if (around.standsAlone(party.id)) return true;
  const hasKeys = () => {
    checkKeys(space, "object", readable(space, object));
    return true;
  };
  const retry = { step: "join", task: { id: party.id } } as const;
  return cases.attempt(retry, () => labelFor(batch, around, party), hasKeys) ?? false;
}

/** A case is shown once, from the side that it keeps waiting: for an account, that is its person. */
function leaveAmbiguous(batch: Batch, around: Neighbourhood, subject: Party, found: Ambiguity) {
  const { space, ledger } = batch;
  if (space.project || found.doubt === "linked") {
    raiseAmbiguity(batch, around, subject, found, { step: "join", task: { id: subject.id } });
  }
  if (space.project && !space.provision) return;
  for (const { id, linked } of found.candidates) {
    if (!linked) ledger.enqueue("reverseJoin", space.id, { id });
  }
}
