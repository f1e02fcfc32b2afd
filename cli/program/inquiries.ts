import { type Command, Option } from "commander";
import { ENTRY_KINDS } from "../../functions/model/journal.ts";
import { loadCommands } from "./load-commands.ts";

/** The commands that say what Rejoin knows of someone, and the one that makes it forget. */
export function addInquiryCommands(program: Command): void {
  program
    .command("explain <query>")
    .description("explain an identity or object, given its id, ATTRIBUTE=VALUE, DN or anchor")
    .action(async (query) => (await loadCommands()).explainCommand(query, program.opts()));

  program
    .command("search <text>")
    .description("find identities by part of any value, or by ATTRIBUTE=TEXT")
    .option("--exact", "match whole values only")
    .option("--leavers", "include those who have departed")
    .option("--limit <number>", "how many", "50")
    .action(async (text, _, command) =>
      (await loadCommands()).searchCommand(text, command.optsWithGlobals()),
    );

  program
    .command("journal")
    .description("list every write and decision, oldest first")
    .option("--since <time>", "such as 2h, 7d or 2030-01-31")
    .option("--run <id>", "only those of this run")
    .option("--identity <query>", "only those about this identity")
    .option("--connector <name>", "only those about this connector")
    .addOption(new Option("--kind <kinds...>", "only these kinds").choices(ENTRY_KINDS))
    .addOption(new Option("--jsonl", "print JSON Lines").conflicts("json"))
    .action(async (_, command) => (await loadCommands()).journalCommand(command.optsWithGlobals()));

  program
    .command("forget <query>")
    .description("erase a departed person from the state and the journal, for good")
    .action(async (query) => (await loadCommands()).forgetCommand(query, program.opts()));
}
