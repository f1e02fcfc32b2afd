import type { ScimSettings } from "../../config/kinds/scim.ts";
import { Client } from "./client.ts";
import { Http, isSuccess } from "./http.ts";
import { memberOf } from "./json.ts";
import { type Profile, profileOf } from "./profile.ts";

/** A server, and what it can do. */
export interface Service {
  readonly client: Client;
  readonly profile: Profile;
  readonly paging: "index" | "cursor";
  readonly pageSize: number;
  readonly concurrency: number;
  readonly canFilter: boolean;
  readonly canPatch: boolean;
  readonly hasVersions: boolean;
}

/** A server that does not describe itself is taken to filter, patch and page by index. */
export async function connect(settings: ScimSettings): Promise<Service> {
  const client = new Client(settings, await Http.open(settings));
  const profile = profileOf(settings);
  const config = settings.profile ? undefined : await describedBy(client);
  const feature = (name: string, key: string) => memberOf(memberOf(config, name), key);
  const advertised = feature("pagination", "cursor") === true ? "cursor" : "index";
  // A server may refuse a larger page, where it could just have cut it.
  const largestPage = Number(feature("pagination", "maxPageSize")) || profile.largestPage;
  return {
    client,
    profile,
    paging: settings.paging ?? profile.paging ?? advertised,
    pageSize: Math.min(settings.pageSize, largestPage),
    concurrency: settings.concurrency,
    canFilter: feature("filter", "supported") !== false,
    canPatch: feature("patch", "supported") !== false,
    hasVersions: feature("etag", "supported") === true,
  };
}

async function describedBy(client: Client) {
  try {
    const answer = await client.send({ method: "GET", path: "/ServiceProviderConfig" });
    return isSuccess(answer) ? answer.body : undefined;
  } catch (error) {
    await client.close();
    throw error;
  }
}
