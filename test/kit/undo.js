import { expect } from "vitest";
import { undo } from "../../functions/operations/undo.ts";
import { recordedRun } from "./at-rest.js";
import { accountRules, employee, hrFile } from "./company.js";
import { all, openSite } from "./site.js";
import { parseLdif } from "./slapd.js";

export const DISABLING = { deprovision: "disable", disabled: { employeeType: "disabled" } };
export const ann = employee(1, "Ann", "Lee");
export const bo = employee(2, "Bo", "Roy", { ManagerID: "1" });
export const cy = employee(3, "Cy", "Kim", { ManagerID: "1" });
export const di = employee(4, "Di", "Diaz");
export const titled = (Title, ...rows) => rows.map((row) => ({ ...row, Title }));

/** Undoes a run, and gives the report with its lists. `options` are those of `site.run`. */
export async function undoRun(site, { run }, { created = "keep", ...options } = {}) {
  const start = (request) => site.run({ ...request, ...options });
  const undoing = await undo(site, { run, created, by: "operator" }, start);
  const left = await all(undoing.notRestored());
  return {
    ...undoing.report,
    othersWait: undoing.othersWait,
    left: left
      .map(({ name, reason }) => [name?.split(",")[0], reason].filter(Boolean).join(" "))
      .sort(),
    holds: await all(undoing.holds()),
  };
}

/** Expects that neither a plain run nor a full one writes anything, and that so many objects are held. */
export async function expectHeld(site, count) {
  for (const mode of ["delta", "full"]) {
    expect(await recordedRun(site, { mode }), mode).toMatchObject({
      status: "attention",
      writes: [],
    });
  }
  const items = await site.inbox();
  expect(items).toMatchObject([{ kind: "held", count }]);
  return items[0];
}

/** Entries in a form that compares, whatever the order of entries and values. */
export function contentOf(entries) {
  const sorted = (entry) =>
    Object.entries(entry).map(([name, values]) => [name, [values].flat().sort()]);
  return Object.fromEntries(entries.map((entry) => [entry.dn, Object.fromEntries(sorted(entry))]));
}

/** An HR file that feeds an LDIF file, after its first run. Accounts are named by their `cn`. */
export async function hrToBook(rows, { accounts, hr, existing = "", tuning } = {}) {
  const person = accountRules({ provision: { rdn: "cn" }, ...accounts });
  const file = {
    name: "undo",
    metaverse: { person: { attributes: { manager: { ref: "person" } } } },
    connectors: { hr: hrFile(hr), book: { kind: "ldif", path: "book.ldif", objects: { person } } },
  };
  const site = await openSite(file, { tuning });
  await site.write("book.ldif", existing);
  const entries = async () => parseLdif(await site.read("book.ldif"));
  const book = {
    site,
    content: async () => contentOf(await entries()),
    /** The values of an attribute, by employee number. */
    column: async (name) =>
      Object.fromEntries(
        (await entries()).map((entry) => [entry.employeeNumber, entry[name]?.join()]),
      ),
    edit: async (from, to) =>
      site.write("book.ldif", (await site.read("book.ldif")).replace(from, to)),
    async feed(next) {
      await site.csv(next);
      return site.run();
    },
  };
  return { ...book, first: await book.feed(rows) };
}
