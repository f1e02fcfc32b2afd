import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { openEmbeddedHome } from "../../functions/store/embedded/home.ts";
import { expectAtRest } from "../kit/at-rest.js";
import { commandIn } from "../kit/command.js";
import { isThorough } from "../kit/extent.js";
import { hasSlapd } from "../kit/slapd.js";
import { changingCompany } from "./changing-company.js";
import { mayMount, smallDisk } from "./small-disk.js";

const NO_ROOM = /Cannot (open|write) the state.*Check that its disk has room/;

async function expectRecovery(company) {
  expect(await company.site.run()).toMatchObject({ status: "ok" });
  await company.expectAsFed();
  await expectAtRest(company.site);
}

describe.skipIf(!hasSlapd || !mayMount)("a full disk", () => {
  test.runIf(isThorough)(
    "is named by a first run, and leaves no state that cannot be opened",
    async () => {
      const disk = smallDisk();
      const state = join(disk.folder, "state");
      const company = await changingCompany();
      for (const kibibytes of [4, 16]) {
        await disk.leave(kibibytes);
        const ending = await company.rejoin("run", "--state", state);
        expect(ending).toMatchObject({ status: 1, stderr: expect.stringMatching(NO_ROOM) });
      }
      await disk.clear();
      await company.site.home.close();
      company.site.home = openEmbeddedHome(state);
      await expectRecovery(company);
    },
  );

  test("under the state stops a run wherever it has got to, and loses nothing", async () => {
    const disk = smallDisk();
    const state = join(disk.folder, "state");
    const company = await changingCompany({ home: openEmbeddedHome(state) });
    await company.site.run();
    for (const kibibytes of isThorough ? [0, 200, 700] : [0]) {
      await company.change();
      await company.hire(100);
      await disk.leave(kibibytes);
      const ending = await company.rejoin("run", "--state", state);
      expect(ending).toMatchObject({ status: 1, stderr: expect.stringMatching(NO_ROOM) });
      await company.expectSafe();
    }
    await disk.clear();
    await expectRecovery(company);
  });

  test("leaves a file target whole, no part of a backup or plan, and the directory in step", async () => {
    const disk = smallDisk();
    const company = await changingCompany({ book: join(disk.folder, "book.csv") });
    const { site, feed, rejoin } = company;
    await site.run();
    const before = await company.book();
    await company.change();
    await disk.leave(0);

    const outputs = [
      ["saved", "plan", "--out"],
      ["backup", "backup"],
    ];
    for (const [name, ...words] of isThorough ? outputs : []) {
      const { status, stderr } = await rejoin(...words, join(disk.folder, name));
      expect([status, stderr]).toEqual([1, expect.stringMatching(`${name}: ENOSPC`)]);
    }
    const { status, stderr } = await rejoin("run");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^book failed: .*csv: ENOSPC/)]);
    expect(await company.book()).toEqual(before);
    expect(await readdir(disk.folder)).toEqual(["book.csv", "filler"]);
    expect(await company.directoryContent()).toEqual(feed.inDirectory());

    await disk.clear();
    await expectRecovery(company);
  });
});

test.runIf(hasSlapd && (isThorough || !mayMount))(
  "a limit on the size of files is named, and loses nothing",
  async () => {
    const company = await changingCompany({ size: 100 });
    const limit = ["sh", "-c", 'ulimit -f 1600 && exec "$@"', "sh"];
    const program = [...limit, process.execPath, resolve("dist/rejoin.js")];
    const ending = await commandIn(company.site.folder, { program })("run");
    expect(ending).toMatchObject({ status: 1, stderr: expect.stringMatching(NO_ROOM) });
    await expectRecovery(company);
  },
);
