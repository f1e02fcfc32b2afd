import { randomUUID } from "node:crypto";
import type { Intent } from "../../model/records.ts";
import type { Item, Table } from "../table.ts";
import { scanItems } from "./json.ts";
import { packPages, unpackPage } from "./pages.ts";

/** The pages are filed under a lane of the job that sends them. */
export async function intentPages(
  space: string,
  run: string,
  intents: readonly Intent[],
): Promise<Item[]> {
  const pages = await packPages(intents.map((intent) => JSON.stringify(intent)));
  const lane = intents[0]?.identity.charAt(0);
  return pages.map((value) => ({
    partition: partitionOf(space),
    sort: `${lane}${randomUUID()}#${run}`,
    value,
  }));
}

/** The writes whose outcome was never recorded, a page at a time. */
export async function* openIntents(table: Table, space: string) {
  for await (const pages of scanItems(table, { partition: partitionOf(space) })) {
    for (const page of pages) {
      const run = page.sort.slice(page.sort.indexOf("#") + 1);
      yield { page, run, intents: unpackPage<Intent>(page.value) };
    }
  }
}

export async function hasOpenIntents(table: Table, space: string, lanes: readonly string[] = [""]) {
  const partition = partitionOf(space);
  const found = await table.query(lanes.map((prefix) => ({ partition, prefix, limit: 1 })));
  return found.flat().length > 0;
}

export async function anyHasOpenIntents(table: Table, spaces: readonly { readonly id: string }[]) {
  return (await Promise.all(spaces.map(({ id }) => hasOpenIntents(table, id)))).includes(true);
}

function partitionOf(space: string): string {
  return `intents#${space}`;
}
