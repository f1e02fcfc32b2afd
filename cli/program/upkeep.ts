import { type Command, Option } from "commander";
import { FATES } from "../../functions/model/reversal.ts";
import { loadCommands } from "./load-commands.ts";

/** The commands that watch over a site, and mend it. */
export function addUpkeepCommands(program: Command): void {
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
      (await loadCommands()).undoCommand(run, command.optsWithGlobals()),
    );

  program
    .command("status")
    .description("show the health of each connector and of the last run")
    .action(async () => (await loadCommands()).statusCommand(program.opts()));

  program
    .command("runs")
    .description("list the latest runs")
    .option("--limit <number>", "how many", "20")
    .action(async (_, command) => (await loadCommands()).runsCommand(command.optsWithGlobals()));

  program
    .command("queue <connector>")
    .description("list a connector's waiting and dead-lettered messages")
    .action(async (name) => (await loadCommands()).queueCommand(name, program.opts()));

  program
    .command("pause <connector>")
    .description("stop reading and writing a connector")
    .action(async (name) => (await loadCommands()).pauseCommand(name, true, program.opts()));

  program
    .command("resume <connector>")
    .description("read and write a paused connector again")
    .action(async (name) => (await loadCommands()).pauseCommand(name, false, program.opts()));

  program
    .command("backup <file>")
    .description("write the whole state to a new file")
    .action(async (file) => (await loadCommands()).backupCommand(file, program.opts()));

  program
    .command("restore <file>")
    .description("make a backup the state")
    .option("--replace", "discard the state that is there")
    .action(async (file, _, command) =>
      (await loadCommands()).restoreCommand(file, command.optsWithGlobals()),
    );
}
