import { type Command, Option } from "commander";
import { WORK_PHASES } from "../../functions/model/run.ts";
import { loadCommands } from "./load-commands.ts";

/** The commands that set up a site, and read or write its connected systems. */
export function addSyncingCommands(program: Command): void {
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
      (await import("../commands/init.ts")).init(folder, command.optsWithGlobals()),
    );

  program
    .command("check")
    .description("validate the topology file and try each connection")
    .action(async () => (await loadCommands()).checkCommand(program.opts()));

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
    .action(async (_, command) => (await loadCommands()).runCommand(command.optsWithGlobals()));

  withRunOptions(program.command("plan"))
    .description("show what a run would do, and change nothing")
    .option(
      "--at <date>",
      "as on a future day, such as 2030-01-31, or at an instant with an offset",
    )
    .addOption(new Option("--out <file>", "save it, for run --plan").conflicts(["at", "phase"]))
    .addOption(
      new Option("--markdown", "print it as a comment for a pull request").conflicts("json"),
    )
    .action(async (_, command) => (await loadCommands()).planCommand(command.optsWithGlobals()));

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
      (await import("../commands/serve.ts")).serveCommand(command.optsWithGlobals()),
    );

  program
    .command("verify")
    .description("read the systems afresh, and report drift")
    .option("--recent <time>", "only what has changed in this time, such as 30m")
    .addOption(new Option("--csv", "print the drift as CSV").conflicts("json"))
    .action(async (_, command) => (await loadCommands()).verifyCommand(command.optsWithGlobals()));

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
      (await loadCommands()).changesCommand(connectors, command.optsWithGlobals()),
    );

  program
    .command("dump")
    .description("print the metaverse as JSON Lines")
    .action(async () => (await loadCommands()).dumpCommand(program.opts()));
}

function withRunOptions(command: Command): Command {
  return command
    .option("--full", "read everything afresh, and evaluate every object again")
    .option("--no-provision", "adopt and update accounts, and create none")
    .option("--connector <names...>", "read and write only these connectors")
    .addOption(new Option("--phase <names...>", "do only these phases").choices(WORK_PHASES));
}
