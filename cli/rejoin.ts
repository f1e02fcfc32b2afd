#!/usr/bin/env node
import { Command, Option } from "commander";
import { messageOf } from "../functions/model/errors.ts";
import { ITEM_KINDS } from "../functions/model/inbox.ts";
import { FATES } from "../functions/model/reversal.ts";
import { WORK_PHASES } from "../functions/model/run.ts";
import { Misuse } from "../functions/operations/refusals.ts";
import manifest from "../package.json" with { type: "json" };
import { addInquiryCommands } from "./inquiry-commands.ts";
import { addManualJoinCommands } from "./manual-join-commands.ts";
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

// Each command's code is loaded only when it is called, which keeps start-up short.
program
  .command("init <dir>")
  .description("write an example that runs with no server, or a first topology for your system")
  .option("--from <source>", "look at this CSV file, ldap(s):// URL or SQL URL")
  .option("--table <name>", "for a database: the table or view of people")
  .option("--bind-dn <dn>", "for a directory: the account, whose password is in LDAP_PASSWORD")
  .option("--ca-file <file>", "PEM certificates to trust instead of the public ones")
  .option("--clear-text", "do without TLS, also beyond this machine")
  .option("--encoding <name>", "for a file that is not UTF-8, such as windows-1252")
  .action(async (folder, _, command) =>
    (await import("./commands/init.ts")).init(folder, command.optsWithGlobals()),
  );

program
  .command("check")
  .description("validate the topology file and try each connection")
  .action(async () => (await import("./commands/check.ts")).checkCommand(program.opts()));

withRunOptions(program.command("run"))
  .description("read every connector, and bring every target into line")
  .addOption(
    new Option("--plan <file>", "write only what this saved plan says").conflicts([
      "full",
      "provision",
      "connector",
      "phase",
    ]),
  )
  .action(async (_, command) =>
    (await import("./commands/run.ts")).runCommand(command.optsWithGlobals()),
  );

withRunOptions(program.command("plan"))
  .description("show what a run would do, and change nothing")
  .option("--at <date>", "as on a future day, such as 2030-01-31, or at an instant with an offset")
  .addOption(new Option("--out <file>", "save it, for run --plan").conflicts(["at", "phase"]))
  .addOption(new Option("--markdown", "print it as a comment for a pull request").conflicts("json"))
  .action(async (_, command) =>
    (await import("./commands/plan.ts")).planCommand(command.optsWithGlobals()),
  );

program
  .command("serve")
  .description("open the console, and poll and run until stopped")
  .option(
    "--host <address>",
    "where the console listens; beyond loopback it takes sign-in",
    "127.0.0.1",
  )
  .option("--port <number>", "the console's port; 0 for any", "0")
  .option("--verify-every <time>", "how often to verify everything (default: 24h)")
  .action(async (_, command) =>
    (await import("./commands/serve.ts")).serveCommand(command.optsWithGlobals()),
  );

program
  .command("verify")
  .description("read the systems afresh, and report drift")
  .option("--recent <time>", "only what has changed in this time, such as 30m")
  .addOption(new Option("--csv", "print the drift as CSV").conflicts("json"))
  .action(async (_, command) =>
    (await import("./commands/verify.ts")).verifyCommand(command.optsWithGlobals()),
  );

program
  .command("changes [connectors...]")
  .description("search for changes since a checkpoint, without touching the state")
  .option(
    "--since <checkpoint>",
    "from an earlier search; without it, only the present one is given",
  )
  .addOption(
    new Option("--type <types...>", "only these changes").choices([
      "add",
      "modify",
      "rename",
      "delete",
    ]),
  )
  .option("--object <types...>", "only these object types, such as person")
  .option("--base <dn>", "only in this subtree")
  .option("--filter <filter>", "only objects that match this LDAP filter")
  .option("--attribute <names...>", "give these attributes, not those of the topology")
  .action(async (connectors, _, command) =>
    (await import("./commands/changes.ts")).changesCommand(connectors, command.optsWithGlobals()),
  );

program
  .command("dump")
  .description("print the metaverse as JSON Lines")
  .action(async () => (await import("./commands/dump.ts")).dumpCommand(program.opts()));

withInboxFilter(program.command("inbox"))
  .description("list what needs a person")
  .option("--all", "include the items that have been answered")
  .option("--limit <number>", 'how many, or "all" (default: 50, or 1000 with --json)')
  .action(async (_, command) =>
    (await import("./commands/inbox.ts")).inboxCommand(command.optsWithGlobals()),
  );

withBulkOptions(program.command("approve [ids...]"))
  .description(
    "release a hold, agree to a change, link an ambiguous match, or retry a failed object",
  )
  .option("--with <number>", "the candidate to link, as the inbox numbers them")
  .action(async (ids, _, command) =>
    (await import("./commands/inbox.ts")).decideCommand(ids, "approve", command.optsWithGlobals()),
  );

withBulkOptions(program.command("reject [ids...]"))
  .description(
    "refuse a hold or a change, rule out an ambiguous match, or stop retrying a failed object",
  )
  .action(async (ids, _, command) =>
    (await import("./commands/inbox.ts")).decideCommand(ids, "reject", command.optsWithGlobals()),
  );

addManualJoinCommands(program);
addInquiryCommands(program);

program
  .command("undo <run>")
  .description(
    "restore what a run changed, and hold those objects so that the next does not redo it",
  )
  .option("--preview", "only show what it would do")
  .addOption(
    new Option("--created <fate>", "what becomes of the accounts that the run created")
      .choices(FATES)
      .default("keep"),
  )
  .action(async (run, _, command) =>
    (await import("./commands/undo.ts")).undoCommand(run, command.optsWithGlobals()),
  );

program
  .command("status")
  .description("show the health of each connector and of the last run")
  .action(async () => (await import("./commands/status.ts")).statusCommand(program.opts()));

program
  .command("runs")
  .description("list the latest runs")
  .option("--limit <number>", "how many", "20")
  .action(async (_, command) =>
    (await import("./commands/status.ts")).runsCommand(command.optsWithGlobals()),
  );

program
  .command("queue <connector>")
  .description("list a connector's waiting and dead-lettered messages")
  .action(async (name) =>
    (await import("./commands/connectors.ts")).queueCommand(name, program.opts()),
  );

program
  .command("pause <connector>")
  .description("stop reading and writing a connector")
  .action(async (name) =>
    (await import("./commands/connectors.ts")).pauseCommand(name, true, program.opts()),
  );

program
  .command("resume <connector>")
  .description("read and write a paused connector again")
  .action(async (name) =>
    (await import("./commands/connectors.ts")).pauseCommand(name, false, program.opts()),
  );

program
  .command("backup <file>")
  .description("write the whole state to a new file")
  .action(async (file) =>
    (await import("./commands/backup.ts")).backupCommand(file, program.opts()),
  );

program
  .command("restore <file>")
  .description("make a backup the state")
  .option("--replace", "discard the state that is there")
  .action(async (file, _, command) =>
    (await import("./commands/backup.ts")).restoreCommand(file, command.optsWithGlobals()),
  );

function withInboxFilter(command: Command): Command {
  return command
    .addOption(new Option("--kind <kinds...>", "only items of these kinds").choices(ITEM_KINDS))
    .option("--connector <names...>", "only those of these connectors")
    .option("--text <text>", "only those that mention this");
}

function withBulkOptions(command: Command): Command {
  return withInboxFilter(command)
    .option(
      "--count <number>",
      "with a filter: how many items you saw; any other number is refused",
    )
    .option("--seen <digest>", "with a filter: the digest that inbox printed for those very items");
}

function withRunOptions(command: Command): Command {
  return command
    .option("--full", "read everything afresh, and evaluate every object again")
    .option("--no-provision", "adopt and update accounts, and create none")
    .option("--connector <names...>", "read and write only these connectors")
    .addOption(new Option("--phase <names...>", "do only these phases").choices(WORK_PHASES));
}

try {
  await program.parseAsync();
} catch (error) {
  const message = error instanceof Misuse ? `${error.message} ${error.usage}` : messageOf(error);
  printError(message);
  if (program.opts().json) await printJson({ status: "failed", error: message });
  process.exitCode = EXIT.failed;
}
