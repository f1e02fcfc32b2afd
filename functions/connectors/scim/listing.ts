import { RejoinError } from "../../model/errors.ts";
import { isSuccess } from "./http.ts";
import { memberOf, textOf } from "./json.ts";
import type { Service } from "./service.ts";

/** It may have left something out. */
export class IncompleteListing extends RejoinError {}
export class FilterRefused extends RejoinError {}

interface ListPage {
  readonly resources: readonly unknown[];
  readonly total?: number;
  readonly nextCursor?: string;
}

/** Where to go on from. */
type Position = { readonly cursor: string } | { readonly startIndex: number };

const REFUSES_FILTER = [400, 403, 501];

/** A value in a filter is a JSON string, so no text can end it early. */
export function equals(attribute: string, value: string): string {
  return `${attribute} eq ${JSON.stringify(value)}`;
}

/**
 * The resources at a path, a page at a time. It throws unless they add up to all of them.
 *
 * Pages by index overlap by one resource. If an earlier one is deleted, the list shifts and the next
 * page skips one; with an addition at the end, the total would not show that, but the overlap does.
 */
export async function* listing(service: Service, path: string, filter?: string) {
  const incomplete = (cause: string) =>
    new IncompleteListing(
      `The listing of ${path} is incomplete: ${cause}. If it was not being changed just then, check \`paging\`.`,
    );
  const [ids, cursors] = [new Set<string>(), new Set<string>()];
  let position = startOf(service);
  let [count, last] = [0, ""];
  let total: number | undefined;

  for (;;) {
    const page: ListPage = await pageAt(service, path, position, filter);
    total ??= page.total;
    if (page.total !== undefined && page.total !== total)
      throw incomplete(`its total went from ${total} to ${page.total}`);
    const overlaps: boolean = "startIndex" in position && count > 0;
    if (overlaps && page.resources.length > 0 && idOf(page.resources[0]) !== last)
      throw incomplete("it shifted between two pages");

    const resources = overlaps ? page.resources.slice(1) : page.resources;
    for (const resource of resources) {
      last = idOf(resource);
      if (last !== "" && ids.has(last)) throw incomplete("it showed one id twice");
      ids.add(last);
    }
    count += resources.length;
    yield resources;

    if (page.nextCursor !== undefined && !overlaps) {
      if (cursors.has(page.nextCursor)) throw incomplete("its cursors go in a circle");
      cursors.add(page.nextCursor);
      position = { cursor: page.nextCursor };
    } else if ("startIndex" in position && resources.length > 0 && count < (total ?? 0)) {
      position = { startIndex: count };
    } else break;
  }
  if (total === undefined && "startIndex" in position) throw incomplete("it states no total");
  if (total !== undefined && count !== total) throw incomplete(`it showed ${count} of ${total}`);
}

export function firstPage(service: Service, path: string): Promise<ListPage> {
  return pageAt(service, path, startOf(service));
}

function startOf({ paging }: Service): Position {
  return paging === "cursor" ? { cursor: "" } : { startIndex: 1 };
}

async function pageAt(
  { client, pageSize }: Service,
  path: string,
  position: Position,
  filter?: string,
): Promise<ListPage> {
  const query = Object.entries({ ...(filter && { filter }), ...position, count: pageSize })
    .map(([key, value]) => `${key}=${encodeURIComponent(value)}`)
    .join("&");
  const answer = await client.send({ method: "GET", path: `${path}?${query}` });
  const resources = memberOf(answer.body, "Resources");
  const stated = textOf(answer.body, "totalResults");
  const total = stated === undefined ? undefined : Number(stated);
  // An empty page need not have `Resources`, but it must be known for a page.
  const isList =
    Array.isArray(resources) ||
    (resources === undefined && (total ?? textOf(answer.body, "itemsPerPage")) !== undefined);
  if (isSuccess(answer) && isList) {
    const nextCursor = textOf(answer.body, "nextCursor");
    return { resources: Array.isArray(resources) ? resources : [], total, nextCursor };
  }
  const failure = client.failure(answer, `a listing of ${path}`);
  throw filter && REFUSES_FILTER.includes(answer.status)
    ? new FilterRefused(failure.message)
    : failure;
}

function idOf(resource: unknown): string {
  return textOf(resource, "id") ?? "";
}
