import { expect } from "vitest";
import { employee } from "./company.js";
import { office } from "./office.js";

export const ann = employee(1, "Ann", "Lee");
export const bo = employee(2, "Bo", "Roy");
export const cy = employee(3, "Cy", "Kim");
export const chief = (row) => ({ ...row, Title: "Chief" });

/** A rule under which Dana must approve, unless `approval` says otherwise. */
export function needsDana(on, when, approval) {
  return { on, when, approval: { by: "dana", ...approval } };
}

/** An HR file feeds an LDIF file. The rules come into force once Ann and Bo have their accounts. */
export async function guardedOffice(rules, { hr, accounts } = {}) {
  const { site, entries } = await office([ann, bo], {
    hr: { scope: undefined, ...hr },
    accounts: accounts ?? {},
  });
  site.clock = Date.now();
  await site.run();
  function setRules(all) {
    const { hr, directory } = site.file.connectors;
    hr.objects.person.rules = all.filter(({ on }) => on === "import");
    directory.objects.person.rules = all.filter(({ on }) => on === "export");
  }
  setRules(rules);
  expect(await site.run()).toMatchObject({ status: "ok" });

  /** Runs, and gives what is in the inbox then. */
  async function feed(rows) {
    if (rows) await site.csv(rows);
    const { status, error } = await site.run();
    expect(status, error).not.toBe("failed");
    return site.inbox();
  }
  return {
    site,
    entries,
    setRules,
    feed,
    /** One attribute of every account, by employee number. */
    valuesOf: async (name = "title") =>
      Object.fromEntries((await entries()).map((one) => [one.employeeNumber, one[name]?.join()])),
    vote: (item, by = "dana", answer = "approve") => site.answer(item, { answer, by }),
  };
}
