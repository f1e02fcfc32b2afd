// One file in the bundle, since many small ones load slowly. `init` and `serve` bring much more, and stay apart.
export { backupCommand, restoreCommand } from "./backup.ts";
export { changesCommand } from "./changes.ts";
export { checkCommand } from "./check.ts";
export { pauseCommand, queueCommand } from "./connectors.ts";
export { dumpCommand } from "./dump.ts";
export { explainCommand, searchCommand } from "./explain.ts";
export { decideCommand, inboxCommand } from "./inbox.ts";
export { forgetCommand, journalCommand } from "./journal.ts";
export { directCommand, orphansCommand, rulingsCommand } from "./manual-joins.ts";
export { planCommand } from "./plan.ts";
export { runCommand } from "./run.ts";
export { runsCommand, statusCommand } from "./status.ts";
export { undoCommand } from "./undo.ts";
export { verifyCommand } from "./verify.ts";
