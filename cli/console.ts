import { fileURLToPath } from "node:url";
import type { Desk } from "../console/api/desk.ts";
import { type Audience, listen } from "../console/listen.ts";
import { printLines } from "./terminal.ts";

// From the bundle in dist/.
const ASSETS = fileURLToPath(new URL("console", import.meta.url));

export interface ConsoleFlags {
  readonly host: string;
  readonly port: string;
}

/** Serves the console while `action` lasts. Its address is the first line on stdout. */
export async function withConsole(
  { host, port }: ConsoleFlags,
  parts: { desk: Desk; audience: Audience; log(message: string): void },
  action: () => Promise<unknown>,
): Promise<void> {
  const { address, origin, close } = await listen({
    ...parts,
    host,
    port: Number(port),
    assets: ASSETS,
  });
  try {
    const isProxied = new URL(address).origin !== origin;
    await printLines([`Serving at ${isProxied ? `${origin} for ${address}` : address}`]);
    await action();
  } finally {
    close();
  }
}
