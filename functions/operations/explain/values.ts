import type { IdentityType, MetaverseAttribute, Space } from "../../config/topology.ts";
import { reactionOf } from "../../engine/values/import-flow.ts";
import { attributeNamed, negotiates, originOf, valuesOf } from "../../engine/values/precedence.ts";
import type { Consents } from "../../model/approval.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { isFact } from "../../model/facts.ts";
import { type Identity, type Link, type StagedObject, withLink } from "../../model/records.ts";
import { exceptByKey, fold, NO_VALUES, sameValues, type Value } from "../../model/values.ts";
import { type Excerpt, excerptOf, firstOf, labelsOf } from "../excerpts.ts";
import { isIdentityId } from "../search/find.ts";
import type { Inquiry } from "./reasons.ts";

export interface ExplainedValue extends Excerpt {
  /** A slot; of merged values, the best-ranked. */
  readonly source?: string;
  readonly authority: MetaverseAttribute["authority"];
  readonly lost: readonly (Loss & Excerpt)[];
}

interface Loss {
  readonly source: string;
  readonly cause:
    | "rank"
    | "authority"
    | "period"
    | "rule"
    | "aborted"
    | "awaiting approval"
    | "refused";
  readonly detail: string;
}

type Lost = Loss & { readonly name: string; readonly values: readonly Value[] };

/** A link, with what its import is worked out from. */
export interface Linked {
  readonly space: Space;
  readonly link: Link;
  readonly object?: StagedObject;
  readonly consents?: Consents;
}

/** Each attribute that has a value or was offered one, under the file's spelling. */
export async function explainValues(
  { table, topology }: Inquiry,
  type: IdentityType,
  identity: Identity,
  links: readonly Linked[],
): Promise<Record<string, ExplainedValue>> {
  const values = valuesOf(type, identity);
  const lost = links.flatMap((linked) => [
    ...stoppedByRules(type, identity, linked),
    ...offersOf(linked.link).flatMap(([name, offer]) =>
      outdone(type, identity, { name, source: linked.space.slot, values: offer }, values[name]),
    ),
  ]);
  const lists = [...Object.entries(values).map(([name, all]) => ({ name, values: all })), ...lost];
  const references = lists.filter(({ name }) => attributeNamed(type, name)?.refersTo.length);
  const ids = references.flatMap((list) => firstOf(list.values)).filter(isIdentityId);
  const labels = await labelsOf(table, topology, ids);

  const explained: Record<string, ExplainedValue> = {};
  for (const name of new Set(lists.map((list) => list.name))) {
    const attribute = attributeNamed(type, name);
    if (!attribute || isFact(name)) continue;
    explained[type.attributes.get(name)?.spelling ?? name] = {
      ...excerptOf(values[name], labels),
      source: originOf(type, identity, name),
      authority: attribute.authority,
      lost: lost
        .filter((loss) => loss.name === name)
        .map(({ name: _, ...loss }) => ({ ...loss, ...excerptOf(loss.values, labels) })),
    };
  }
  return explained;
}

function offersOf({ values = {}, words = {} }: Link): [name: string, values: readonly Value[]][] {
  const said = Object.entries(words).map(([name, word]): [string, readonly Value[]] => [
    name,
    word.values,
  ]);
  return [...Object.entries(values), ...said];
}

function outdone(
  type: IdentityType,
  identity: Identity,
  offer: Pick<Lost, "name" | "source" | "values">,
  winning = NO_VALUES,
): Lost[] {
  const { name, source } = offer;
  const attribute = attributeNamed(type, name);
  if (!attribute || sameValues(offer.values, winning)) return [];
  const isMerged = attribute.authority === "merge";
  const values = isMerged ? exceptByKey(offer.values, winning, fold) : offer.values;
  const winner = originOf(type, identity, name);
  if (values.length === 0 || (winner === source && !isMerged)) return [];
  return [{ ...offer, values, ...whyOutdone(attribute, identity, source, winner) }];
}

function whyOutdone(
  attribute: MetaverseAttribute,
  { links, owner }: Identity,
  source: string,
  winner = "another system",
): Omit<Loss, "source"> {
  const byAuthority = (detail: string) => ({ cause: "authority", detail }) as const;
  const { authority, precedence } = attribute;
  if (authority === "latest") return byAuthority(`the latest change counts, and ${winner} has it`);
  if (authority === "owner" && winner === owner) return byAuthority(`the owner, ${owner}, decides`);
  if (links[source]?.idle) return { cause: "period", detail: "that object is outside its period" };
  if (authority === "merge") return byAuthority("it was removed in another system");
  if (negotiates(attribute, source) && precedence.indexOf(source) < precedence.indexOf(winner)) {
    return byAuthority(`it is an old copy of what was since edited in ${winner}`);
  }
  return { cause: "rank", detail: `${winner} ranks higher` };
}

/** What the flows of a link give, and its event rules keep from the identity. */
function stoppedByRules(type: IdentityType, identity: Identity, linked: Linked): Lost[] {
  const { space, link, object, consents } = linked;
  if (!object || !link.inbound || space.inbound.rules.length === 0) return [];
  const meeting = { type, space, identity, object, by: link.by };
  const unruled = { ...link, inbound: { ...link.inbound, overrides: {}, waits: undefined } };
  const ruled = unlessFaulty(() => reactionOf(meeting, consents));
  const plain = unlessFaulty(() =>
    reactionOf({ ...meeting, identity: withLink(identity, space.slot, unruled) }),
  );
  if (!ruled || !plain) return [];
  const names = new Set([...ruled.held, ...Object.keys(link.inbound.overrides)]);
  return [...names].flatMap((name): Lost[] => {
    const offer = { name, source: space.slot, values: plain.flowed[name] ?? NO_VALUES };
    const ask = ruled.asks.find((one) => one.name === name && one.answer !== "granted");
    if (ask?.answer) {
      const detail = "its approval was refused, or has expired";
      return [{ ...offer, values: ask.values, cause: "refused", detail }];
    }
    if (ask) {
      const detail = `see inbox item ${consents?.item}`;
      return [{ ...offer, values: ask.values, cause: "awaiting approval", detail }];
    }
    if (ruled.held.includes(name)) {
      return [{ ...offer, cause: "aborted", detail: "an event rule aborted this change" }];
    }
    if (sameValues(offer.values, ruled.flowed[name])) return [];
    return [{ ...offer, cause: "rule", detail: "an event rule set another value" }];
  });
}
