import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { listen } from "../../console/listen.ts";
import { scratchFolder } from "../kit/site.js";

export const PAGE = "<!doctype html><title>The app</title>";

/** The console on loopback for one test, with a stand-in for the app and by default no engine. */
export async function listening(audience, { desk = {} } = {}) {
  const assets = await scratchFolder();
  await writeFile(join(assets, "index.html"), PAGE);
  await writeFile(join(assets, "app.js"), "export {};");
  const logged = [];
  const log = (message) => logged.push(message);
  const server = await listen({ host: "127.0.0.1", port: 0, audience, desk, assets, log });
  onTestFinished(server.close);
  return { ...server, logged };
}
