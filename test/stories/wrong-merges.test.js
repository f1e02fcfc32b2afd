import { describe, expect, it } from "vitest";
import { openOverlayHome } from "../../functions/store/embedded/overlay.ts";
import { employee, hrFile } from "../kit/company.js";
import { dyingAt } from "../kit/dying.js";
import { deskWith, dnOf } from "../kit/manual-joins.js";
import { DISABLE } from "../kit/office.js";
import { account, PEOPLE, record } from "../kit/slapd.js";

const ann = employee(1, "Ann", "Lee");
const bo = employee(2, "Bo", "Roy", { Title: "Chef" });
const boAtHerAddress = { ...bo, Email: ann.Email };
const BY_MAIL = { join: [{ mail: "Email" }] };
const BY_NUMBER = { join: [{ employeeId: "employeeNumber" }] };
const WRITES_TO_BEGIN = 14;

describe("to end a wrong merge", () => {
  it.each([
    ["rank", { precedence: ["temps", "hr"] }],
    ["the latest change", { authority: "latest", precedence: ["temps", "hr"] }],
    ["merging", { authority: "merge" }],
  ])("parts two people from two sources, where values go by %s", async (_, title) => {
    const { site, hand, entries, settle } = await deskWith([ann], {
      sources: { temps: hrFile(BY_MAIL, "temps.csv") },
      attributes: { title },
      accounts: { ...BY_NUMBER, import: { title: "title" } },
    });
    const cy = employee(3, "Cy", "Kim");
    for (const temps of [[cy], [cy, boAtHerAddress]]) {
      await site.csv(temps, "temps.csv");
      await settle();
    }
    expect((await entries()).alee.title).toContain("Chef");

    await hand.unlink("temps", "2");
    await settle();
    site.file.connectors.temps.objects.person.join = [
      { mail: "Email", sn: "LastName" },
      { mail: "Email" },
    ];
    await settle({ mode: "full" });
    expect(await entries()).toMatchObject({
      alee: { title: ["Clerk"] },
      broy: { title: ["Chef"] },
    });
  });

  it.each([
    ["the journal", "90d"],
    ["the other systems, once the journal has expired", "1d"],
  ])("takes back an edit in the wrong account by %s", async (_, keep) => {
    const { site, hand, entries, settle } = await deskWith([ann], {
      existing: account("bo", { mail: ann.Email }),
      attributes: { title: { authority: "latest" } },
      accounts: { import: { title: "title" } },
    });
    site.file.journal = { keep };
    await settle();
    await site.write("out.ldif", (await site.read("out.ldif")).replace("Clerk", "Cook"));
    site.clock += 2 * 86_400_000;
    await settle();
    expect((await site.dump())[0].attributes.title).toEqual(["Cook"]);

    await hand.unlink("directory", dnOf("bo"));
    await settle();
    expect(await entries()).toMatchObject({ alee: { title: ["Clerk"] }, bo: { title: ["Cook"] } });
  });

  it("lets a leaver depart again as herself, when a newcomer was taken for her", async () => {
    const cy = employee(3, "Cy", "Kim");
    const { site, hand, entries, settle } = await deskWith([ann, cy], {
      hr: BY_MAIL,
      accounts: { ...BY_NUMBER, ...DISABLE },
    });
    await settle();
    await site.csv([cy]);
    await settle();
    const { alee } = await entries();
    await site.csv([cy, boAtHerAddress]);
    await settle();
    expect((await entries()).alee.sn).toEqual(["Roy"]);

    await hand.project("hr", "2");
    await settle();
    expect((await entries()).alee).toEqual(alee);
    expect((await entries()).broy.employeeNumber).toEqual(["2"]);
    expect(await hand.rulings()).toMatchObject([
      { apart: [{ label: "the departed Ann Lee (hr 1)" }] },
    ]);
  });

  it("gives a renamed account its name back, and the ruling follows it", async () => {
    const dn = (cn) => `cn=${cn},${PEOPLE}`;
    const his = {
      objectClass: "inetOrgPerson",
      uid: "bo",
      cn: "Bo Roy",
      sn: "Roy",
      mail: ann.Email,
    };
    const { hand, entries, settle } = await deskWith([ann], {
      existing: record(dn("Bo Roy"), his),
      accounts: { provision: { rdn: "cn" } },
    });
    const before = (await entries()).bo;
    await settle();
    await hand.unlink("directory", dn("Ann Lee"));
    await settle();
    await settle({ mode: "full" });
    expect((await entries()).bo).toEqual(before);
    expect((await entries()).alee.dn).toBe(dn("Ann Lee"));
    expect(await hand.rulings()).toMatchObject([{ dn: dn("Bo Roy") }]);
  });

  it("ends the same if the store dies while the directive is carried out", {
    timeout: 120_000,
  }, async () => {
    const { site, hand, entries, settle } = await deskWith([ann, bo], {
      existing: account("bo", { mail: ann.Email, description: "his" }),
      accounts: { import: { note: "description" } },
    });
    await settle();
    await hand.link("directory", dnOf("bo"), "employeeId=2", { replace: true });
    const [start, file] = [site.home, await site.read("out.ldif")];

    let expected;
    for (let nth = 0; nth <= WRITES_TO_BEGIN; nth++) {
      await site.write("out.ldif", file);
      site.home = openOverlayHome(start);
      const home = nth === 0 ? site.home : dyingAt(site.home, nth);
      await site.run({ runtime: { home } }).catch(() => undefined);
      site.clock += 3_600_000;
      await settle();
      const state = [await entries(), await site.dump(), await hand.rulings()];
      expected ??= state;
      expect(state, `write ${nth}`).toEqual(expected);
      await site.home.close();
    }
    site.home = start;
    expect(expected[0]).toMatchObject({ bo: { sn: ["Roy"] }, alee: { sn: ["Lee"] } });
  });
});
