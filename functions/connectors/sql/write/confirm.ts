import type { Entry, Outcome } from "../../../model/change.ts";
import { ObjectError } from "../../../model/errors.ts";
import { NO_VALUES, sameValues, type Value } from "../../../model/values.ts";
import { cellOf, loosely, millisecondOfCell } from "../cells.ts";
import type { Column } from "../dialect.ts";
import type { Field, Layout } from "../layout.ts";
import { entriesAt } from "../read.ts";
import type { Session } from "../session.ts";
import { NO_SUCH_ROW, type Write } from "./prepared.ts";

export type Done = Extract<Outcome, { status: "done" }>;

const SHARED_ANCHOR = "another row has the same anchor";
const IDLE_ZEROS = /^\+?(-?)0*(\d*)(?:\.(\d*?)0*)?$/;

/** The one row of each, in order. Throws `ObjectError` if there is none, or any doubt of which. */
export async function rowsOf(
  session: Session,
  layout: Layout,
  targets: readonly Pick<Write, "anchor" | "key">[],
): Promise<Entry[]> {
  const keys = targets.map(({ key }) => key);
  const entries = await entriesAt(session, layout, keys);
  if (entries.length > targets.length) throw new ObjectError(SHARED_ANCHOR);
  if (
    !layout.isUnique &&
    new Set(entries.map(({ anchor }) => loosely(anchor))).size < entries.length
  ) {
    throw new ObjectError(SHARED_ANCHOR);
  }
  const byAnchor = new Map(entries.map((entry) => [entry.anchor, entry]));
  return targets.map(({ anchor }) => {
    // Where a new row's key is only known as it was sent, the server may spell it otherwise.
    const entry = byAnchor.get(anchor) ?? (anchor === "" ? entries[0] : undefined);
    if (!entry) throw new ObjectError(NO_SUCH_ROW);
    return entry;
  });
}

/** Says how these attributes are held otherwise than sent. Throws `ObjectError` if part was lost. */
export function confirmed(write: Write, stored: Entry, fields: readonly Field[]): Done {
  let respelled: Record<string, readonly Value[]> | undefined;
  for (const { attribute, column } of fields) {
    const sent = write.set[attribute];
    const held = stored.attributes[attribute] ?? NO_VALUES;
    if ((!sent && write.type !== "add") || sameValues(sent, held)) continue;
    requireWhole(column, sent ?? NO_VALUES, held);
    respelled = { ...respelled, [attribute]: held };
  }
  const { anchor } = stored;
  return respelled ? { status: "done", anchor, respelled } : { status: "done", anchor };
}

function requireWhole(column: Column, sent: readonly Value[], held: readonly Value[]): void {
  const [sentSet, heldSet] = [new Set(sent), new Set(held)];
  const others = held.filter((value) => !sentSet.has(value));
  if (others.length === 0) return;
  const lost = sent.find(
    (value) => !heldSet.has(value) && others.every((other) => isLoss(column, value, other)),
  );
  if (lost === undefined) return;
  throw new ObjectError(`column ${column.name} cannot hold "${lost}", only "${others[0]}"`);
}

/** Spaces at the end and parts of a second may go. */
function isLoss(column: Column, sent: Value, held: Value): boolean {
  switch (column.type) {
    case "text": {
      const isCut = sent.startsWith(held) && held.length < sent.trimEnd().length;
      return isCut || held.split("?").length > sent.split("?").length;
    }
    case "decimal":
      return digitsOf(sent) !== digitsOf(held);
    case "timestamp":
    case "instant": {
      const millisecond = (value: Value) => millisecondOfCell(cellOf(column, [value]) ?? "");
      return Math.abs(millisecond(sent) - millisecond(held)) >= 1000;
    }
    default:
      return false;
  }
}

function digitsOf(decimal: Value): string {
  return decimal.replace(IDLE_ZEROS, "$1$2.$3").replace(/^-\.$/, ".");
}
