import type { NotRestored, Undoing } from "../../functions/operations/undo.ts";
import { plain } from "../terminal.ts";
import { itemLines } from "./inbox.ts";
import { diffLines, section } from "./plan.ts";
import { summaryLines } from "./summary.ts";

export async function* undoLines(undoing: Undoing, isPreview: boolean): AsyncGenerator<string> {
  yield* section(isPreview ? "To be restored" : "Restored", undoing.restored(), diffLines);
  yield* section("Not restored", undoing.notRestored(), (left) => [leftLine(left)]);
  yield* section("Held until the source is mended, or you approve", undoing.holds(), (item) =>
    itemLines(item, isPreview ? "!" : item.id),
  );
  yield* summaryLines(undoing.report, isPreview ? "plan" : "run");
  if (undoing.othersWait) {
    yield "Other changes wait for the next run. See them with rejoin plan.";
  }
}

function leftLine({ connector, name, reason, item }: NotRestored): string {
  const place = name === undefined ? connector : `${connector} ${name}`;
  return plain(`! ${place}: ${reason}${item ? ` (tried again as inbox item ${item})` : ""}`);
}
