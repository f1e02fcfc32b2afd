import { guardCell, quoteCell } from "../../connectors/csv/cells.ts";
import type { Drift } from "./drift.ts";

export const MEANINGS: Record<Drift["kind"], string> = {
  differs: "differs",
  missing: "has no account",
  leftover: "is a leaver's, and not deprovisioned",
  undetermined: "cannot be judged, since a rule fails for it",
  missed: "has a change that no poll has found",
  held: "is gone, and the brake holds that",
};

export const CSV_HEADER = "connector,type,kind,name,attribute,expected,found";

/** A line for each attribute that differs, or else one for the object. No cell reads as a formula. */
export function csvLines(
  { connector, type, kind, name }: Record<"connector" | "type" | "kind" | "name", string>,
  details: readonly (readonly string[])[],
): string[] {
  return (details.length > 0 ? details : [["", "", ""]]).map((detail) =>
    [connector, type, kind, name, ...detail]
      .map((cell) => quoteCell(guardCell(cell), ","))
      .join(","),
  );
}
