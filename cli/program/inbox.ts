import { type Command, Option } from "commander";
import { ITEM_KINDS } from "../../functions/model/inbox.ts";
import { loadCommands } from "./load-commands.ts";

export function addInboxCommands(program: Command): void {
  withInboxFilter(program.command("inbox"))
    .description("list what needs a person")
    .option("--all", "include the items that have been answered")
    .option("--limit <number>", 'how many, or "all" (default: 50, or 1000 with --json)')
    .action(async (_, command) => (await loadCommands()).inboxCommand(command.optsWithGlobals()));

  withBulkOptions(program.command("approve [ids...]"))
    .description(
      "release a hold, agree to a change, link an ambiguous match, or retry a failed object",
    )
    .option("--with <number>", "the candidate to link, as the inbox numbers them")
    .action(async (ids, _, command) =>
      (await loadCommands()).decideCommand(ids, "approve", command.optsWithGlobals()),
    );

  withBulkOptions(program.command("reject [ids...]"))
    .description(
      "refuse a hold or a change, rule out an ambiguous match, or stop retrying a failed object",
    )
    .action(async (ids, _, command) =>
      (await loadCommands()).decideCommand(ids, "reject", command.optsWithGlobals()),
    );
}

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
