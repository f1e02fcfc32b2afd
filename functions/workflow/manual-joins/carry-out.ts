import {
  endedBy,
  type Holding,
  keptApart,
  mistakenWrites,
  rulingAfter,
  type Scene,
} from "../../engine/joining/directives.ts";
import { link } from "../../engine/joining/links.ts";
import { uniqueTerm } from "../../engine/joining/terms.ts";
import { unmerged } from "../../engine/joining/unmerge.ts";
import { LINKED_BY_HAND, UNLINKING } from "../../model/manual-join.ts";
import { getConsents } from "../../store/records/consents.ts";
import { getRulings, putRuling } from "../../store/records/manual-joins.ts";
import { ask } from "../approvals/ask.ts";
import { inSpace, type SpaceContext } from "../batch/batch.ts";
import { pair } from "../joining/pairing.ts";
import { inboundViews } from "../references/inbound.ts";
import { scheduleReversal } from "../undo/schedule.ts";

/** Safe to repeat after a crash at any point. Throws `ObjectError` with nothing changed. */
export async function carryOut(context: SpaceContext, scene: Scene): Promise<void> {
  const { table, space, type, ledger, asOf } = context;
  const { directive, object, holding, rival } = scene;
  const { action, anchor, about, by, at: decidedAt } = directive;
  const ended = endedBy(scene);
  const makeLink = await prepareLink(context, scene);

  const identity = directive.identity ?? holding?.identity.id;
  const dn = object?.dn;
  ledger.note({
    kind: "decision",
    identity,
    space: space.id,
    anchor,
    dn,
    by,
    action,
    about,
    decidedAt,
  });
  ledger.writeFirst(putRuling(rulingAfter(scene)));
  ledger.enqueue("flow", space.id, { id: anchor });
  if (holding && ended.includes(holding)) {
    await release(context, scene, holding);
    const after = unmerged(holding, asOf);
    // A departure stops at the brake like any other.
    ledger.saveIdentity(type, holding.identity, after, after.departed ? undefined : "approved");
  } else if (action === "exclude") await withdrawApprovals(context, anchor);
  // Otherwise a crash could leave both identities with the link.
  await ledger.commit();

  if (rival && ended.includes(rival)) {
    const id = rival.object.anchor;
    const ruling = (await getRulings(table, space.id, [id])).get(id);
    ledger.writeFirst(putRuling(keptApart(directive, id, ruling, rival.identity.id)));
    ledger.enqueue("flow", space.id, { id });
    await release(context, scene, rival);
  }
  makeLink?.();
}

/** Tries the link out, so that no other is ended for one that then fails. */
async function prepareLink(context: SpaceContext, scene: Scene) {
  const { space, type, asOf } = context;
  const { directive, object, identity: stored, holding, rival } = scene;
  if (directive.action !== "link" || !object || !stored) return undefined;
  if (holding?.identity.id === stored.id) return undefined;
  // The newcomer takes the place of the object that is given up, also as the owner.
  const identity = rival ? { ...unmerged(rival, asOf), owner: stored.owner } : stored;
  const view = (await inboundViews(context, [{ object, identity }]))(object);
  const by = LINKED_BY_HAND;
  link({ type, space, identity, object, by }, view);
  // An account that we disabled for a leaver is enabled for the one who takes it over.
  const disabled = holding?.identity.links[space.slot]?.disabled;
  return () => pair(context, { object, identity, stored, by, disabled }, view);
}

/** All that goes with the end of a link, but for the change in its identity. */
async function release(context: SpaceContext, scene: Scene, holding: Holding): Promise<void> {
  const { space, type, ledger } = context;
  const { identity, object } = holding;
  const isHandedOn = scene.directive.action === "link" && holding === scene.holding;
  // A value that was made for this person stays out of use, and one that came with the account never was theirs.
  if (isHandedOn || identity.links[space.slot]?.by !== "provisioning") {
    const claims = Object.entries(identity.unique?.[space.slot] ?? {});
    const terms = claims.map(([name, value]) => uniqueTerm(space.connector, name, value));
    ledger.index({ group: type.name, id: identity.id }, [], terms);
  }
  // It may have been waiting at the brake for the sake of this link.
  if (object.missing || object.excluded) ledger.enqueue("leave", space.id, { id: object.anchor });
  await withdrawApprovals(context, object.anchor);
  for (const [target, writes] of mistakenWrites(scene, holding)) {
    const anchor = identity.links[target.slot]?.anchor;
    const account = anchor && { identity: identity.id, anchor, by: UNLINKING };
    if (account) await scheduleReversal(inSpace(context, target), account, writes);
  }
}

async function withdrawApprovals(context: SpaceContext, anchor: string): Promise<void> {
  const consents = await getConsents(context.table, context.space.id, "inbound", [anchor]);
  ask(context, "inbound", anchor, consents.get(anchor));
}
