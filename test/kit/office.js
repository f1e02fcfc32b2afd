import { expect } from "vitest";
import { accountRules, employee, hrFile } from "./company.js";
import { openSite } from "./site.js";
import { parseLdif } from "./slapd.js";

export const DISABLE = { deprovision: "disable", disabled: { employeeType: "former" } };
export const GRACE = { ...DISABLE, deleteAfter: "30d" };
export const DATED = { scope: { import: { from: "Start", until: "End", zone: "Zone" } } };

export const dated = (row, more) => ({ Start: "", End: "", Zone: "", ...row, ...more });
export const ann = dated(employee(1, "Ann", "Lee"));
export const bo = dated(employee(2, "Bo", "Roy"));

/** An HR file with dates feeds an LDIF file. It is the first of January 2090. */
export async function office(rows, { hr, accounts = GRACE, sources, existing = "" } = {}) {
  const site = await openSite({
    name: "test",
    metaverse: { person: { attributes: { manager: { ref: "person" } } } },
    connectors: {
      hr: hrFile({ ...DATED, ...hr }),
      ...sources,
      directory: { kind: "ldif", path: "out.ldif", objects: { person: accountRules(accounts) } },
    },
  });
  site.clock = Date.parse("2090-01-01");
  await site.csv(rows);
  await site.write("out.ldif", existing);
  const entries = async () => parseLdif(await site.read("out.ldif"));
  return { site, entries, on: (time) => logins(site, entries, time) };
}

/** Runs at that time, and gives the logins that there are then, with a mark on disabled ones. */
export async function logins(site, entries, time) {
  site.clock = Date.parse(time);
  expect(await site.run()).toMatchObject({ status: "ok" });
  const marked = ({ uid, employeeType }) => (employeeType ? `${uid} (off)` : `${uid}`);
  return (await entries()).map(marked).sort();
}
