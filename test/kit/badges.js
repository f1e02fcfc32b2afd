import { parse } from "csv-parse/sync";
import { runToRest } from "./at-rest.js";
import { hrFile } from "./company.js";
import { openSite } from "./site.js";

/**
 * An HR file that feeds a file of badges, for stories to which a server would add nothing. `hr` and
 * `badges` add to or replace rules, and `module` is the text of one.
 */
export async function badgeOffice({ hr, badges, module, attributes } = {}) {
  const person = {
    anchor: "ID",
    join: [{ employeeId: "ID" }],
    provision: true,
    deprovision: "delete",
    ...badges,
    export: { ID: "employeeId", Name: "sn", Title: "title", ...badges?.export },
  };
  const site = await openSite({
    name: "test",
    module: module && "./rules.ts",
    metaverse: { person: { attributes: { manager: { ref: "person" }, ...attributes } } },
    connectors: {
      hr: hrFile(hr),
      badges: { kind: "csv", path: "badges.csv", objects: { person } },
    },
  });
  if (module) await site.write("rules.ts", module);

  async function read() {
    const rows = parse(await site.read("badges.csv"), { columns: true });
    return Object.fromEntries(rows.map(({ ID, ...cells }) => [ID, cells]));
  }
  /** Makes these the rows of the HR file, runs to rest, and gives the badges by number. */
  async function sync(rows, status) {
    await site.csv(rows);
    await runToRest(site, status);
    return read();
  }
  return { site, sync, read };
}
