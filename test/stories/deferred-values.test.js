import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { employee } from "../kit/company.js";
import { deskWith, dnOf } from "../kit/manual-joins.js";
import { account, hasSlapd, SUFFIX } from "../kit/slapd.js";
import { modify, syncedCompany } from "../kit/story.js";

const join = [{ employeeId: "employeeNumber" }];
const when = 'title != "Trainee"';
const mail = { when, expr: 'sn.lowerAscii() + "@x.test"', unique: true };
const lee = (id, Title) => employee(id, "Ann", "Lee", { Title });

describe.skipIf(!hasSlapd)(
  "an export whose condition first holds after the account is made",
  () => {
    it("is set then, and only once", async () => {
      const description = { when, from: "title", once: true };
      const { site, directory } = await syncedCompany([lee(1, "Trainee"), lee(2, "Trainee")], {
        accounts: { export: { description } },
      });
      async function descriptionsAs(title) {
        await site.csv([lee(1, title), lee(2, title)]);
        await runToRest(site);
        const found = await directory.by("employeeNumber");
        return [found[1].description, found[2].description];
      }
      await directory.write(modify(dnOf("alee2"), { description: "By hand" }));

      expect(await descriptionsAs("Clerk")).toEqual([["Clerk"], ["By hand"]]);
      expect(await descriptionsAs("Chief")).toEqual([["Clerk"], ["By hand"]]);
      await directory.write(modify(dnOf("alee"), { description: "" }));
      expect(await descriptionsAs("Boss")).toEqual([undefined, ["By hand"]]);
    });

    it("gets a unique value that nobody has or had, in or outside the base", async () => {
      const trainees = [lee(2, "Trainee"), lee(3, "Trainee")];
      const { site, directory } = await syncedCompany([lee(1, "Clerk"), ...trainees], {
        accounts: { join, export: { mail } },
        existing: account("outsider", { mail: "lee2@x.test" }, SUFFIX),
        tuning: { shards: 4 },
      });
      await site.csv(trainees);
      await runToRest(site);

      await site.csv([lee(2, "Clerk"), lee(3, "Clerk"), lee(4, "Clerk")]);
      await runToRest(site);
      const holders = Object.keys(await directory.by("mail")).sort();
      expect(holders).toEqual([2, 3, 4, 5].map((number) => `lee${number}@x.test`));
    });

    it("keeps its number while the write is refused", async () => {
      const { site, directory } = await syncedCompany([lee(1, "Clerk"), lee(2, "Trainee")], {
        accounts: { join, export: { mail } },
      });
      await site.csv([lee(1, "Clerk"), lee(2, "Clerk")]);
      const refuse = (_, changes) => changes.map(() => ({ status: "refused", message: "Not now" }));
      const wrap = () => ({ write: refuse });
      expect(await site.run({ wrap })).toMatchObject({ inbox: { error: 1 } });

      await runToRest(site);
      expect(await directory.by("employeeNumber")).toMatchObject({ 2: { mail: ["lee2@x.test"] } });
    });
  },
);

describe("a reference that is set once", () => {
  it("is set when the account that it points to is made in the same run", async () => {
    const rows = [employee(1, "Ann", "Lee", { ManagerID: "2" }), employee(2, "Bo", "Roy")];
    const manager = { from: "manager", once: true };
    const { site, entries } = await deskWith(rows, { accounts: { export: { manager } } });
    await runToRest(site);
    expect((await entries()).alee.manager).toEqual([dnOf("broy")]);
  });
});
