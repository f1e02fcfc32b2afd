import { createHash } from "node:crypto";
import { RejoinError } from "../../model/errors.ts";
import { getManifest } from "../../store/records/manifest.ts";
import { connectorNamed } from "../../workflow/batch/batch.ts";
import type { Found, InboxFilter } from "../inbox.ts";
import type { Site } from "../site.ts";

/** Stands for exactly the items that someone was shown. */
export class Selection {
  readonly ids: string[] = [];
  readonly #digest = createHash("sha256");

  add({ item: { id, summary } }: Found): void {
    this.ids.push(id);
    this.#digest.update(`${id} ${summary}\n`);
  }

  get seen(): string {
    return this.#digest.copy().digest("hex").slice(0, 8);
  }
}

/** A mistyped filter must not look like an empty inbox, nor an empty one match everything. */
export async function checkFilter({ topology, home }: Site, { connector = [], text }: InboxFilter) {
  if (text?.trim() === "") throw new RejoinError("--text needs some text to look for.");
  // A connector that has left the file still has items, until its loss is approved.
  const { spaces } = await getManifest(home.table);
  for (const name of connector) {
    if (!spaces.some((space) => space.connector === name)) connectorNamed(topology, name);
  }
}
