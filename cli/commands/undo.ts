import type { Undo } from "../../functions/model/reversal.ts";
import { patiently } from "../../functions/operations/patience.ts";
import { previewUndo, undo } from "../../functions/operations/undo.ts";
import { actorOf } from "../actor.ts";
import { withProgress } from "../progress.ts";
import { type GlobalOptions, withSite } from "../site.ts";
import { EXIT, printJson, printLines } from "../terminal.ts";
import { undoLines } from "../views/undo.ts";
import { conclude, runAt } from "./run.ts";

interface UndoFlags extends GlobalOptions, Pick<Undo, "created"> {
  readonly preview?: boolean;
}

export function undoCommand(run: string, flags: UndoFlags): Promise<void> {
  const { created, preview = false, json } = flags;
  return withSite(flags, async (site) => {
    const wish = { run, created, by: await actorOf(site) };
    const undoing = await (preview
      ? withProgress((onProgress) => patiently(() => previewUndo(site, wish, { onProgress })))
      : undo(site, wish, (request) => runAt(site, request)));
    try {
      const { report, othersWait } = undoing;
      if (json) {
        await printJson({
          ...report,
          undone: run,
          preview,
          restored: undoing.restored(),
          notRestored: undoing.notRestored(),
          holds: undoing.holds(),
          othersWait,
        });
      } else {
        await printLines(undoLines(undoing, preview));
      }
      conclude(report);
      // A hold is what an undo is meant to leave.
      if (report.status === "attention") process.exitCode = EXIT.ok;
    } finally {
      await undoing.close();
    }
  });
}
