import type { Space } from "../../config/topology.ts";
import { identifyingTerms, joinTerms } from "../../engine/joining/terms.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import type { InboxItem } from "../../model/inbox.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { getConsents } from "../../store/records/consents.ts";
import { itemId, itemKey } from "../../store/records/inbox.ts";
import { getById } from "../../store/records/json.ts";
import { idsByTerm } from "../../store/records/term-index.ts";
import type { Table } from "../../store/table.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { TOPICS } from "../../workflow/batch/cases.ts";
import { accountsOf } from "../../workflow/batch/links.ts";
import type { Inquiry } from "./reasons.ts";

// Finds the inbox items around a subject without a pass over the inbox: its own by their ids, and
// those in which it is a candidate through the join keys that it shares with the one who waits.

type Setting = Omit<Inquiry, "items">;

const MOST_TERMS = 50;
const MOST_HOLDERS = 50;

export async function inquiryIntoObject(
  setting: Setting,
  space: Space,
  object: StagedObject,
): Promise<Inquiry> {
  const terms = identifyingTerms(space, object);
  return { ...setting, items: await itemsAround(setting.table, space, [object.anchor], terms) };
}

export async function inquiryIntoIdentity(setting: Setting, identity: Identity): Promise<Inquiry> {
  const { table, topology } = setting;
  const type = typeNamed(topology, identity.type);
  const values = identity.departed?.keys ?? valuesOf(type, identity);
  const items = type.spaces.map(async (space) => {
    const object = (await accountsOf(table, space, [identity])).get(identity.id);
    const terms = [
      ...space.join.flatMap((rule) => joinTerms(rule, "identity", values)),
      ...(object ? identifyingTerms(space, object) : []),
    ];
    return itemsAround(table, space, [identity.id].concat(object?.anchor ?? []), terms);
  });
  return { ...setting, items: (await Promise.all(items)).flat() };
}

async function itemsAround(
  table: Table,
  space: Space,
  own: readonly string[],
  all: readonly string[],
) {
  const terms = [...new Set(all)].slice(0, MOST_TERMS);
  const [objects, identities, inbound, outbound] = await Promise.all([
    idsByTerm(table, terms, space.id, MOST_HOLDERS),
    idsByTerm(table, terms, space.type, MOST_HOLDERS),
    getConsents(table, space.id, "inbound", own),
    getConsents(table, space.id, "outbound", own),
  ]);
  const ids = [
    ...own.flatMap((id) => TOPICS.map((topic) => itemId(topic, space.id, id))),
    ...objects.flat().map((anchor) => itemId("import", space.id, anchor)),
    ...identities.flat().map((id) => itemId("match", space.id, id)),
    ...[...inbound.values(), ...outbound.values()].flatMap(({ item }) => item ?? []),
  ];
  return [...(await getById<InboxItem>(table, ids.sort(), itemKey)).values()];
}
