import type { IdentityType } from "../../config/topology.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { reactionOf } from "../../engine/values/import-flow.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { unlessFaulty } from "../../model/errors.ts";
import type { JournalEntry } from "../../model/journal.ts";
import type { Identity } from "../../model/records.ts";
import { getConsents } from "../../store/records/consents.ts";
import { entriesOf } from "../../store/records/journal.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { accountsOf } from "../../workflow/batch/links.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { type ShownEntry, showEntries } from "../journal/entries.ts";
import { keptSince } from "../journal/journal.ts";
import { find, MOST_MATCHES } from "../search/find.ts";
import { asFound, type Found, nobodyMatches } from "../search.ts";
import type { Site } from "../site.ts";
import { type ExplainedAccount, explainAccounts } from "./accounts.ts";
import { inquiryIntoIdentity, inquiryIntoObject } from "./inquiry.ts";
import { type ExplainedObject, explainObject, whatStops } from "./object.ts";
import { fromInbox, fromRules, type Inquiry, type Reason } from "./reasons.ts";
import { type ExplainedValue, explainValues, type Linked } from "./values.ts";

export interface ExplainedIdentity extends Found {
  readonly kind: "identity";
  readonly owner?: string;
  /** By slot. */
  readonly links: Record<string, ExplainedLink>;
  readonly attributes: Record<string, ExplainedValue>;
  readonly accounts: readonly ExplainedAccount[];
  /** The inbox items about it that belong to no link and no target. */
  readonly reasons: readonly Reason[];
  /** Its latest entries in the journal, oldest first, and how many there are before those. */
  readonly history: readonly ShownEntry[];
  readonly earlier: number;
}

interface ExplainedLink {
  readonly anchor: string;
  readonly dn?: string;
  /** `projection`, `provisioning`, a person's decision, or a join rule. */
  readonly by: string;
  readonly reasons: readonly Reason[];
}

export interface Several {
  readonly kind: "several";
  readonly identities: readonly Found[];
  /** Each as a query that names it. */
  readonly objects: readonly { readonly query: string; readonly name: string }[];
  /** Not all of them are listed. */
  readonly more: boolean;
}

export type Explanation = ExplainedIdentity | ExplainedObject | Several;

const HISTORY_SHOWN = 20;

/** Explains what a query names, as the state has it. No connected system is read. */
export async function explain(site: Site, query: string, asOf = Date.now()): Promise<Explanation> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  const { identities, unlinked } = await find(table, topology, query);
  if (identities.length + unlinked.length > 1) {
    return {
      kind: "several",
      identities: identities.slice(0, MOST_MATCHES).map((one) => asFound(topology, one)),
      objects: unlinked.slice(0, MOST_MATCHES).map(({ space, object }) => ({
        query: `${space.id}:${object.anchor}`,
        name: nameOf(object),
      })),
      more: Math.max(identities.length, unlinked.length) > MOST_MATCHES,
    };
  }
  const [[identity], [placed]] = [identities, unlinked];
  const setting = { table, topology, asOf };
  if (placed) {
    const { space, object } = placed;
    return explainObject(await inquiryIntoObject(setting, space, object), space, object);
  }
  if (!identity) throw nobodyMatches(query);
  const inquiry = await inquiryIntoIdentity(setting, identity);
  return {
    ...(await explainIdentity(inquiry, identity)),
    ...(await latestHistory(inquiry, identity.id)),
  };
}

export async function explainIdentity(
  inquiry: Inquiry,
  identity: Identity,
): Promise<Omit<ExplainedIdentity, "history" | "earlier">> {
  const type = typeNamed(inquiry.topology, identity.type);
  const linked = await linksOf(inquiry, type, identity);
  const links = linked.map(async (one) => [
    one.space.slot,
    await explainLink(inquiry, type, identity, one),
  ]);
  const accounts = await explainAccounts(
    inquiry,
    { type, identity, values: valuesOf(type, identity) },
    linked,
  );
  const others = type.spaces.filter(({ slot }) => !accounts.some(({ target }) => target === slot));
  return {
    kind: "identity",
    ...asFound(inquiry.topology, identity),
    owner: identity.owner,
    links: Object.fromEntries(await Promise.all(links)),
    attributes: await explainValues(inquiry, type, identity, linked),
    accounts,
    reasons: others.flatMap((space) => fromInbox(inquiry, space, "identity", identity.id)),
  };
}

async function linksOf({ table }: Inquiry, type: IdentityType, identity: Identity) {
  const linked = type.spaces.map(async (space): Promise<Linked[]> => {
    const link = identity.links[space.slot];
    if (!link) return [];
    const object = (await accountsOf(table, space, [identity])).get(identity.id);
    const consents = (await getConsents(table, space.id, "inbound", [link.anchor])).get(
      link.anchor,
    );
    return [{ space, link, object, consents }];
  });
  return (await Promise.all(linked)).flat();
}

async function explainLink(
  inquiry: Inquiry,
  type: IdentityType,
  identity: Identity,
  { space, link: { anchor, dn, by }, object, consents }: Linked,
): Promise<ExplainedLink> {
  const reasons = object ? await whatStops(inquiry, space, object) : [];
  const meeting = object?.missing && { type, space, identity, object, by, isGone: true };
  const reaction = meeting && unlessFaulty(() => reactionOf(meeting, consents));
  if (reaction) reasons.push(...fromRules("the delete", reaction.aborted, reaction.asks));
  return { anchor, dn, by, reasons };
}

async function latestHistory({ table, topology, asOf }: Inquiry, identity: string) {
  let latest: JournalEntry[] = [];
  let count = 0;
  for await (const entries of entriesOf(table, { identity, since: keptSince(topology, asOf) })) {
    latest = [...latest, ...entries].slice(-HISTORY_SHOWN);
    count += entries.length;
  }
  return {
    history: await showEntries(table, topology, latest, true),
    earlier: count - latest.length,
  };
}
