import { cp } from "node:fs/promises";
import { parseTopology } from "../../functions/config/load.ts";
import { openDirectory, openSite } from "./site.js";

/**
 * A copy of an example, with a server for each name. That holds the entries of `NAME.ldif`, and is
 * known to the topology by `NAME_URL`, `NAME_BIND_DN` and `NAME_PASSWORD`.
 */
export function exampleSite(example, ...servers) {
  return exampleSiteWith({}, example, ...servers);
}

/** The same, with further variables in its environment. */
export async function exampleSiteWith(variables, example, ...servers) {
  const site = await openSite();
  const { folder } = site;
  await cp(`examples/${example}`, folder, { recursive: true });
  const [directories, env] = [{}, { ...variables }];
  for (const name of servers) {
    const directory = await openDirectory(await site.read(`${name}.ldif`));
    const prefix = name.toUpperCase();
    directories[name] = directory;
    env[`${prefix}_URL`] = directory.url;
    env[`${prefix}_BIND_DN`] = directory.bindDn;
    env[`${prefix}_PASSWORD`] = directory.password;
  }
  const value = parseTopology(await site.read("rejoin.yaml"), { folder, env });
  return { site: Object.defineProperty(site, "topology", { value }), ...directories };
}
