import type { Identity } from "../model/records.ts";
import { topologyInForce } from "../workflow/retired.ts";
import { find } from "./search/find.ts";
import type { Site } from "./site.ts";

/**
 * The identities, departed ones included, that a query names: an id, `ATTRIBUTE=VALUE`, or the DN
 * or anchor of a linked object, with or without `CONNECTOR:`. Of very many, only some.
 */
export async function findIdentities(site: Site, query: string): Promise<readonly Identity[]> {
  const { table } = site.home;
  return (await find(table, await topologyInForce(table, site.topology), query)).identities;
}
