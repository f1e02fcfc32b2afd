import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ann, bo, consoleAfterRun, consoleOf, cy, twoAccounts } from "../kit/api.js";
import { staff } from "../kit/company.js";
import { deskWith, dnOf } from "../kit/manual-joins.js";
import { account } from "../kit/slapd.js";

const labels = (hits) => hits.map(({ label }) => label).sort();

/** Every look is out of time after its first step. */
function inAHurry() {
  let time = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (time += 1000));
  onTestFinished(() => clock.mockRestore());
}

describe("search", () => {
  it("finds any part of a value, and leavers only when asked", async () => {
    const { site, list } = await consoleAfterRun([ann, bo, cy]);
    expect(await list("/identities?text=RO")).toMatchObject([
      { label: "Bo Roy (hr 2)", matches: { sn: ["Roy"] } },
    ]);
    expect(labels(await list("/identities?text=sn=e"))).toEqual(["Ann Lee (hr 1)"]);
    await site.csv([ann, bo]);
    await site.run();
    expect(await list("/identities?text=")).toHaveLength(2);
    expect(await list("/identities?text=kim&leavers=true")).toMatchObject([{ departed: true }]);
  });

  it("gives what it has when its time is up, exact matches first, and goes on from there", async () => {
    const { ask, list } = await consoleAfterRun(staff(30));
    inAHurry();
    for (const text of ["e1029@example.test", "1029", "hr:1029", "bshah", dnOf("bshah")]) {
      const path = `/identities?${new URLSearchParams({ text })}`;
      expect(await ask(path), text).toMatchObject({
        items: [{ label: "Bo Shah (hr 1029)" }],
        next: "0:",
      });
      expect(await list(path), text).toHaveLength(1);
    }
    expect(await ask("/identities?text=nobody")).toEqual({
      items: [],
      next: "1:",
      searched: 1 / 16,
    });
    expect(new Set(labels(await list("/identities?text=clerk&limit=1"))).size).toBe(30);
  });
});

describe("one identity", () => {
  it("has its accounts, each value's origin and the values that lost", async () => {
    const existing = account("bo", { mail: bo.Email, roomNumber: "Boss" });
    const { ask, idOf } = await consoleAfterRun([ann, bo], {
      existing,
      accounts: { import: { title: "roomNumber" } },
    });
    const { accounts, attributes } = await ask(`/identities/${await idOf("roy")}`);
    expect(accounts).toMatchObject([
      { space: "hr/person", state: "source", anchor: "2", linkedBy: "projection" },
      { space: "directory/person", state: "in line", name: dnOf("bo"), linkedBy: "mail = mail" },
    ]);
    expect(attributes).toContainEqual({
      ...{ attribute: "title", values: ["Clerk"], source: "hr", authority: "ranked" },
      lost: [{ source: "directory", values: ["Boss"], cause: "rank", detail: "hr ranks higher" }],
    });
    const manager = { values: ["Ann Lee (hr 1)"], identities: [await idOf("sn=lee")] };
    expect(attributes.find(({ attribute }) => attribute === "manager")).toMatchObject(manager);
    const { items } = await ask(`/identities/${await idOf("roy")}/timeline`);
    expect(items.flatMap((diff) => diff.attributes.map(({ after }) => after))).toContainEqual(
      manager,
    );
  });

  it("says why an account is missing, and leads to the inbox", async () => {
    const { ask, idOf } = await consoleAfterRun([cy], { existing: twoAccounts(cy) });
    const [{ id: item }] = (await ask("/inbox")).items;
    expect((await ask(`/identities/${await idOf("kim")}`)).accounts[1]).toMatchObject({
      state: "none",
      reasons: [{ cause: "ambiguous", item }],
    });
    const [{ anchor }] = (await ask("/objects?space=directory/person")).items;
    expect(
      await ask(`/object?${new URLSearchParams({ space: "directory/person", anchor })}`),
    ).toMatchObject({ reasons: [{ item }] });
  });

  it("has a timeline that goes back through the weeks, newest first", async () => {
    const { site } = await deskWith([ann]);
    for (const days of [40, 9, 0]) {
      site.clock = Date.now() - days * 86_400_000;
      await site.csv([{ ...ann, Title: `Day ${days}` }]);
      await site.run();
    }
    const { list } = consoleOf(site);
    const path = `/identities/${(await list("/identities"))[0].id}/timeline`;
    const timeline = await list(path);
    const titles = timeline
      .filter(({ kind }) => kind === "write")
      .flatMap(({ attributes }) => attributes.filter(({ attribute }) => attribute === "title"));
    expect(titles.flatMap(({ after }) => after.values)).toEqual(["Day 0", "Day 9", "Day 40"]);
    expect(await list(`${path}?limit=1`)).toEqual(timeline);
    inAHurry();
    expect(await list(path)).toEqual(timeline);
  });
});

describe("a connector space", () => {
  it("is browsed by cursor, by text, and for the accounts that are linked to nobody", async () => {
    const { ask, list } = await consoleAfterRun(staff(25), {
      existing: account("printer") + account("scanner"),
    });
    const path = "/objects?space=directory/person";
    expect(new Set((await list(`${path}&limit=4`)).map(({ anchor }) => anchor)).size).toBe(27);
    expect(await list(`${path}&text=E1003@`)).toMatchObject([
      { state: "linked", identity: { label: "Di Diaz (hr 1003)" } },
    ]);
    const unlinked = await list(`${path}&unlinked=true`);
    expect(unlinked.map(({ name }) => name).sort()).toEqual([dnOf("printer"), dnOf("scanner")]);
    const { space, anchor } = unlinked[0];
    expect(await ask(`/object?${new URLSearchParams({ space, anchor })}`)).toMatchObject({
      state: "unlinked",
      attributes: expect.arrayContaining([{ attribute: "uid", values: [expect.any(String)] }]),
      reasons: [{ cause: "no match" }],
    });
  });

  it("has an account linked by hand, after a preview that stores nothing", async () => {
    const { site, ask, list, outcome, idOf } = await consoleAfterRun([ann], {
      existing: account("old"),
    });
    const [{ space, anchor }] = await list("/objects?space=directory/person&unlinked=true");
    const wish = { action: "link", space, anchor, identity: await idOf("ann") };
    expect(await outcome("/joins/preview", wish)).toMatchObject({
      code: 400,
      error: expect.stringMatching(/^Cannot link .* would have to be replaced\.$/),
    });
    const outlook = await ask("/joins/preview", { ...wish, replace: true });
    expect(outlook.consequence).toBe(
      `The next run will link directory ${dnOf("old")} to Ann Lee (hr 1).`,
    );
    expect(await ask("/joins", { ...wish, replace: true })).toEqual(outlook);
    const { run } = await site.run();
    expect((await ask(`/identities/${wish.identity}`)).accounts[1].name).toBe(dnOf("old"));
    expect(await list(`/runs/${run}/changes?kind=decision`)).toMatchObject([
      { summary: expect.stringMatching(/^link, by olga/) },
    ]);
    const object = `/object?${new URLSearchParams({ space, anchor })}`;
    expect((await ask(object)).hasRuling).toBe(true);
    await ask("/joins", { action: "lift", space, anchor });
    await site.run();
    expect(await ask(object)).toMatchObject({ state: "linked", hasRuling: false });
  });
});
