import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { initFrom } from "../../functions/operations/init/init.ts";
import { openSite } from "./site.js";

/** Writes a first topology, and runs it as it is. `files` are put in the folder before. */
export async function initialised({ from, secret, files = {}, ...options }) {
  const site = await openSite();
  const { folder } = site;
  for (const [name, content] of Object.entries(files)) await site.write(name, content);
  const source = from in files ? join(folder, from) : from;
  const result = await initFrom({ folder, from: source, password: async () => secret, ...options });
  const text = await readFile(result.config, "utf8");
  const env = Object.fromEntries(result.variables.map((name) => [name, secret]));
  Object.defineProperty(site, "topology", { value: parseTopology(text, { folder, env }) });
  expect(await site.run()).toMatchObject({ status: "ok" });
  return { ...result, text, identities: await site.dump() };
}
