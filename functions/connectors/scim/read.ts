import pMap from "p-map";
import type { Entry } from "../../model/change.ts";
import { type Value, withValues } from "../../model/values.ts";
import type { Page } from "../contract.ts";
import { type Collection, pathOf } from "./collection.ts";
import { entryOf } from "./decode.ts";
import { isSuccess } from "./http.ts";
import { type Json, textOf } from "./json.ts";
import { equals, listing } from "./listing.ts";
import type { Service } from "./service.ts";

/** One collection of one server. */
export interface Target {
  readonly service: Service;
  readonly collection: Collection;
}

export async function* readCollection(target: Target): AsyncGenerator<Page> {
  const { type, path } = target.collection;
  for await (const resources of listing(target.service, path)) {
    const entries = await entriesOf(target, resources);
    const rejects = Array<string>(resources.length - entries.length);
    yield { type, entries, rejects: rejects.fill(`A resource in ${path} has no id.`) };
  }
}

export async function fetchEntries(target: Target, ids: readonly string[]): Promise<Entry[]> {
  const { concurrency } = target.service;
  return entriesOf(target, await pMap(ids, (id) => resourceWithId(target, id), { concurrency }));
}

/** Nothing only if the server says that there is none. */
export async function resourceWithId(target: Target, id: string): Promise<Json | undefined> {
  const { service, collection } = target;
  const answer = await service.client.send({ method: "GET", path: pathOf(collection, id) });
  if (answer.status === 404) return undefined;
  if (isSuccess(answer) && textOf(answer.body, "id") !== undefined) return answer.body;
  throw service.client.failure(answer, `a request for one of ${collection.path}`);
}

/** Those that have an id, each with its members even where the server hides them. */
export async function entriesOf(target: Target, resources: readonly unknown[]): Promise<Entry[]> {
  const { service, collection } = target;
  const { members } = collection;
  const entries = resources.flatMap((resource) => entryOf(resource, collection) ?? []);
  if (!members || !service.profile.hidesMembers) return entries;
  async function withMembers(group: Entry, name: string): Promise<Entry> {
    const ids = await usersIn(service, group.anchor);
    return { ...group, attributes: withValues(group.attributes, { [name]: ids }) };
  }
  return pMap(entries, (group) => withMembers(group, members), {
    concurrency: service.concurrency,
  });
}

async function usersIn(service: Service, group: string): Promise<Value[]> {
  const ids = [];
  for await (const users of listing(service, "/Users", equals("groups.value", group))) {
    ids.push(...users.flatMap((user) => textOf(user, "id") ?? []));
  }
  return ids;
}
