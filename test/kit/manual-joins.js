import { expect } from "vitest";
import { direct } from "../../functions/operations/manual-joins/direct.ts";
import { listOrphans } from "../../functions/operations/manual-joins/orphans.ts";
import { listRulings } from "../../functions/operations/manual-joins/rulings.ts";
import { accountRules, hrFile } from "./company.js";
import { all, openSite } from "./site.js";
import { PEOPLE, parseLdif } from "./slapd.js";

export const dnOf = (uid) => `uid=${uid},${PEOPLE}`;

/** The manual joins of a site, as the operator gives them. */
export function byHand(site) {
  const give = (action) => (connector, name, more) =>
    direct(site, { action, connector, name, ...more }, "operator");
  return {
    link: (connector, name, identity, more) => give("link")(connector, name, { identity, ...more }),
    unlink: give("unlink"),
    exclude: give("exclude"),
    include: give("include"),
    lift: give("lift"),
    project: give("project"),
    rulings: () => all(listRulings(site)),
    orphans: (connector) => all(listOrphans(site, connector)),
  };
}

/** An HR file, and perhaps other sources, feed an LDIF file. There has been no run. */
export async function deskWith(
  rows,
  { existing = "", hr, accounts, attributes, sources, person } = {},
) {
  const site = await openSite({
    name: "test",
    metaverse: { person: { ...person, attributes: { manager: { ref: "person" }, ...attributes } } },
    connectors: {
      hr: hrFile(hr),
      ...sources,
      directory: { kind: "ldif", path: "out.ldif", objects: { person: accountRules(accounts) } },
    },
  });
  await site.csv(rows);
  await site.write("out.ldif", existing);
  return {
    site,
    hand: byHand(site),
    /** By login. */
    async entries() {
      const entries = parseLdif(await site.read("out.ldif"));
      return Object.fromEntries(entries.map((entry) => [entry.uid[0], entry]));
    },
    async settle(request) {
      const report = await site.run(request);
      expect(await site.inbox()).toEqual([]);
      expect(report).toMatchObject({ status: "ok" });
    },
  };
}
