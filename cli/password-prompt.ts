import { createInterface } from "node:readline/promises";

/** From the environment, or else asked for at a terminal, with no echo. */
export async function passwordFor(variable: string): Promise<string | undefined> {
  const known = process.env[variable];
  if (known !== undefined || !process.stdin.isTTY) return known;
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  terminal.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  process.stderr.write(`Password (or set ${variable}): `);
  try {
    for await (const typed of terminal) return typed;
    return undefined;
  } finally {
    terminal.close();
    process.stderr.write("\n");
  }
}
