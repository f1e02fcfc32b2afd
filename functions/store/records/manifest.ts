import { RejoinError } from "../../model/errors.ts";
import { spaceId } from "../../model/ids.ts";
import type { FormerInputs } from "../../model/records.ts";
import type { Table } from "../table.ts";
import { getOne, put } from "./json.ts";

export const FORMAT = 1;
export const MANIFEST_KEY = { partition: "state", sort: "manifest" };

/** What the stored state was made under: enough to tell what a changed topology touches. */
export interface Manifest {
  readonly spaces: readonly KnownSpace[];
}

export interface KnownSpace {
  readonly connector: string;
  readonly objectType: string;
  readonly type: string;
  readonly slot: string;
  readonly project: boolean;
  readonly namedBy: "dn" | "anchor";
  readonly formerInputs?: FormerInputs;
  /** Absent once the space is gone from the topology and only its objects remain. */
  readonly digests?: { readonly inbound: string; readonly outbound: string; readonly type: string };
}

export function idOfKnown({ connector, objectType }: KnownSpace): string {
  return spaceId(connector, objectType);
}

export async function getManifest(table: Table): Promise<Manifest> {
  const stored = await getOne<Manifest & { format: number; restoring?: true }>(table, MANIFEST_KEY);
  if (stored) checkFormat("The state", stored.format);
  if (stored?.restoring) {
    throw new RejoinError("A restore of this state has not finished. Run it again with --replace.");
  }
  return { spaces: stored?.spaces ?? [] };
}

export function checkFormat(what: string, format: number): void {
  if (format <= FORMAT) return;
  throw new RejoinError(
    `${what} is in format ${format}, and this Rejoin reads up to format ${FORMAT}. Upgrade Rejoin.`,
  );
}

/** Makes the state unusable until a manifest is stored again. */
export function markAsRestoring(table: Table): Promise<void> {
  return table.write([put(MANIFEST_KEY, { format: FORMAT, restoring: true })]);
}

export function putManifest(table: Table, manifest: Manifest): Promise<void> {
  return table.write([put(MANIFEST_KEY, { format: FORMAT, ...manifest })]);
}
