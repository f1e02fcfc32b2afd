import type { Space } from "../../config/topology.ts";
import { match } from "../../engine/joining/join.ts";
import { nameOf, readable } from "../../engine/values/facts.ts";
import { reactionOf } from "../../engine/values/import-flow.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { unlessFaulty } from "../../model/errors.ts";
import type { StagedObject } from "../../model/records.ts";
import { getConsents } from "../../store/records/consents.ts";
import { getRulings } from "../../store/records/manual-joins.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { Neighbourhood } from "../../workflow/joining/neighbourhood.ts";
import { type Excerpt, excerptOf, labelsOf } from "../excerpts.ts";
import {
  fromBrake,
  fromInbox,
  fromLastRun,
  fromPeriod,
  fromRules,
  type Inquiry,
  type Reason,
} from "./reasons.ts";

/** An object that is linked to nobody. */
export interface ExplainedObject {
  readonly kind: "object";
  readonly space: string;
  readonly anchor: string;
  readonly name: string;
  readonly attributes: Record<string, Excerpt>;
  readonly reasons: readonly Reason[];
}

export async function explainObject(
  inquiry: Inquiry,
  space: Space,
  object: StagedObject,
): Promise<ExplainedObject> {
  const { anchor } = object;
  const attributes = Object.entries(object.attributes).map(([name, values]) => [
    space.attributes.get(name) ?? name,
    excerptOf(values),
  ]);
  const reasons = [
    ...(await fromRuling(inquiry, space, anchor)),
    ...(await whatStops(inquiry, space, object)),
  ];
  const isSettled = reasons.some(({ cause }) => cause !== "no match");
  if (!isSettled) reasons.push(...(await fromJoin(inquiry, space, object)));
  return {
    kind: "object",
    space: space.id,
    anchor,
    name: nameOf(object),
    attributes: Object.fromEntries(attributes),
    reasons,
  };
}

/** What keeps an object from speaking for anyone, whether or not it is linked. */
export async function whatStops(inquiry: Inquiry, space: Space, object: StagedObject) {
  const period = unlessFaulty(() => space.inbound.period?.of(readable(space, object)));
  const reasons: Reason[] = [];
  if (object.missing) reasons.push({ cause: "gone", detail: "the last read did not show it" });
  if (object.excluded) {
    reasons.push({ cause: "out of scope", detail: "it is outside the scope of imports" });
  }
  return [
    ...reasons,
    ...fromPeriod(period ?? {}, inquiry.asOf),
    ...fromInbox(inquiry, space, "object", object.anchor),
    ...(await fromBrake(inquiry, space, "imports", object.anchor)),
  ];
}

async function fromRuling(
  { table, topology }: Inquiry,
  space: Space,
  anchor: string,
): Promise<Reason[]> {
  const ruling = (await getRulings(table, space.id, [anchor])).get(anchor);
  if (!ruling) return [];
  if (ruling.verdict === "excluded") {
    return [{ cause: "excluded", detail: `${ruling.by} has excluded it from every join` }];
  }
  return [...(await labelsOf(table, topology, ruling.apart)).values()].map((label) => ({
    cause: "no match",
    detail: `${ruling.by} has ruled that it does not belong to ${label}`,
  }));
}

async function fromJoin(inquiry: Inquiry, space: Space, object: StagedObject): Promise<Reason[]> {
  const { anchor } = object;
  const type = typeNamed(inquiry.topology, space.type);
  const around = new Neighbourhood({ ...inquiry, space, type });
  const parties = await around.load("object", [anchor]);
  await around.surround("object", parties);
  const found = parties[0] && match(parties[0], around.lookUp);
  if (found && found.kind !== "none") {
    const candidates = found.kind === "link" ? [found.partner] : found.candidates;
    const labels = candidates
      .flatMap(({ id }) => around.identities.get(id) ?? [])
      .map((one) => labelOf(type, one));
    const detail = `it matches ${labels.join(" and ") || "others"} by ${space.join[found.rule]?.label}`;
    if (found.kind === "ambiguous") return [{ cause: "ambiguous", detail }];
    return [{ cause: "pending", detail }, await fromLastRun(inquiry, space)];
  }
  if (!space.project) return [{ cause: "no match", detail: keysTried(space, object) }];

  const consents = (await getConsents(inquiry.table, space.id, "inbound", [anchor])).get(anchor);
  const identity = { id: "", type: type.name, links: {} };
  const reaction = unlessFaulty(() =>
    reactionOf({ type, space, identity, object, by: "projection" }, consents),
  );
  const ruled = reaction ? fromRules("the add", reaction.aborted, reaction.asks) : [];
  return ruled.length > 0 ? ruled : [await fromLastRun(inquiry, space)];
}

function keysTried(space: Space, object: StagedObject): string {
  const rules = space.join.map(({ label, pairs }) => {
    const keys = pairs.map(
      ({ connector }) => unlessFaulty(() => connector.evaluate(readable(space, object)))?.[0],
    );
    return `${label} (${keys.map((key) => key ?? "no value").join(", ")})`;
  });
  if (rules.length === 0) return `${space.slot} has no join rules, and does not project`;
  return `nobody who is present can be joined by ${rules.join(" or ")}`;
}
