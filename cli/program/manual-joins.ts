import type { Command } from "commander";
import type { Wish } from "../../functions/operations/manual-joins/direct.ts";
import { loadCommands } from "./load-commands.ts";

const AS_IS = [
  "--as-is",
  "do not put back what was written to an account for the wrong person",
] as const;

async function give(wish: Wish, command: Command): Promise<void> {
  await (await loadCommands()).directCommand(wish, command.optsWithGlobals());
}

export function addManualJoinCommands(program: Command): void {
  const onObject = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .argument("<connector>", "a connector, or CONNECTOR/OBJECT")
      .argument("<object>", "a DN or an anchor");

  onObject("link", "give an object to an identity, whatever the join rules say")
    .argument("<identity>", "an id, or ATTRIBUTE=VALUE")
    .option("--replace", "give up the object that the identity has there")
    .option(...AS_IS)
    .action((connector, name, identity, _, command) =>
      give({ action: "link", connector, name, identity }, command),
    );

  for (const [action, description] of [
    ["unlink", "take an object from its identity for good, and restore the values of both"],
    ["exclude", "never join, project or write an object"],
    ["project", "make an identity of an object, whatever its keys"],
  ] as const) {
    onObject(action, description)
      .option(...AS_IS)
      .action((connector, name, _, command) => give({ action, connector, name }, command));
  }

  onObject("include", "leave an excluded object to the join rules again")
    .option("--all", "lift every other ruling on it too")
    .action((connector, name, { all }, command) =>
      give({ action: all ? "lift" : "include", connector, name }, command),
    );

  program
    .command("rulings [connector]")
    .description("list the manual joins that stand, and those that wait for a run")
    .action(async (connector) => (await loadCommands()).rulingsCommand(connector, program.opts()));

  program
    .command("orphans [connector]")
    .description("list the accounts that belong to nobody, with their likely owners")
    .action(async (connector) => (await loadCommands()).orphansCommand(connector, program.opts()));
}
