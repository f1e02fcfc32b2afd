import type { Space, Topology } from "../../config/topology.ts";
import { nameOf } from "../../engine/values/facts.ts";
import type { Identity } from "../../model/records.ts";
import { getIdentities } from "../../store/records/identities.ts";
import type { Table } from "../../store/table.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { type ExplainedIdentity, explainIdentity } from "../explain/explain.ts";
import { inquiryIntoIdentity } from "../explain/inquiry.ts";
import { NotFound } from "../refusals.ts";
import { isIdentityId } from "../search/find.ts";
import type { AccountDetail, IdentityDetail } from "../shapes/identities.ts";
import type { Site } from "../site.ts";
import { textsOf } from "../texts.ts";

export async function identityWithId(
  table: Table,
  { types }: Topology,
  id: string,
): Promise<Identity> {
  const identity = isIdentityId(id) ? (await getIdentities(table, [id])).get(id) : undefined;
  if (identity && types.has(identity.type)) return identity;
  throw new NotFound("No identity has that id.");
}

/** What `explain` says, with each link and its account as one. */
export async function identityDetail(site: Site, id: string): Promise<IdentityDetail> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  const identity = await identityWithId(table, topology, id);
  const inquiry = await inquiryIntoIdentity({ table, topology, asOf: Date.now() }, identity);
  const explained = await explainIdentity(inquiry, identity);
  const { label, type, departed, owner, reasons } = explained;
  const attributes = Object.entries(explained.attributes).map(([attribute, value]) => ({
    attribute,
    ...value,
    ...textsOf(value),
    lost: value.lost.map((loss) => ({ ...loss, ...textsOf(loss) })),
  }));
  const accounts = typeNamed(topology, type).spaces.flatMap((space) => accountIn(space, explained));
  return { id, label, type, departed, owner, accounts, attributes, reasons };
}

function accountIn(
  { id, connector, slot }: Space,
  { links, accounts }: Pick<ExplainedIdentity, "links" | "accounts">,
): AccountDetail[] {
  const link = links[slot];
  const account = accounts.find(({ target }) => target === slot);
  if (!link && !account) return [];
  const reasons = [...(link?.reasons ?? []), ...(account?.reasons ?? [])];
  return [
    {
      space: id,
      connector,
      state: account?.state ?? "source",
      anchor: link?.anchor,
      name: link && nameOf(link),
      linkedBy: link?.by,
      wanted: account?.wanted,
      reasons: [...new Map(reasons.map((reason) => [reason.detail, reason])).values()],
    },
  ];
}
