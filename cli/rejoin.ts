#!/usr/bin/env node
import { Command } from "commander";
import { messageOf } from "../functions/model/errors.ts";
import { Misuse } from "../functions/operations/refusals.ts";
import manifest from "../package.json" with { type: "json" };
import { addInboxCommands } from "./program/inbox.ts";
import { addInquiryCommands } from "./program/inquiries.ts";
import { addManualJoinCommands } from "./program/manual-joins.ts";
import { addSyncingCommands } from "./program/syncing.ts";
import { addUpkeepCommands } from "./program/upkeep.ts";
import { EXIT, printError, printJson } from "./terminal.ts";

// The SDK is bundled, so its advice to upgrade Node for its later releases is of no use to anyone.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

const program = new Command("rejoin")
  .description("Keeps people and groups in step across HR files and directories")
  .version(manifest.version)
  .option("--config <file>", "the topology file (default: rejoin.yaml)")
  .option("--state <dir>", "where the state is kept (default: .rejoin beside the topology file)")
  .option("--stack <name>", "work on a deployed stack, with your own AWS credentials")
  .option("--json", "print one JSON document")
  .configureHelp({ showGlobalOptions: true })
  .showSuggestionAfterError();

addSyncingCommands(program);
addInboxCommands(program);
addManualJoinCommands(program);
addInquiryCommands(program);
addUpkeepCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  const message = error instanceof Misuse ? `${error.message} ${error.usage}` : messageOf(error);
  printError(message);
  if (program.opts().json) await printJson({ status: "failed", error: message });
  process.exitCode = EXIT.failed;
}
