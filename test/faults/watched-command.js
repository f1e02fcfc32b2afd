import { readdirSync, watch } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startCommand } from "../kit/command.js";

/** Starts the command. `asking` resolves once it is past its start-up, and asks for the lease. */
export function startWatched({ folder }, ...words) {
  const state = join(folder, ".rejoin");
  const known = readdirSync(state);
  const command = startCommand(folder, words);
  onTestFinished(() => command.child.kill("SIGKILL"));
  const announced = new Promise((resolve) => {
    const watcher = watch(state, (_, name) => {
      if (name.startsWith("presence-") && !known.includes(name)) resolve();
    });
    command.ended.then(() => watcher.close());
  });
  return { ...command, asking: Promise.race([announced, command.ended]) };
}
