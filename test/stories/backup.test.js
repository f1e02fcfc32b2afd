import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { backup, restore } from "../../functions/operations/backup/backup.ts";
import { stageByStage } from "../../functions/store/table.ts";
import { startAws } from "../kit/aws.js";
import { employee, staff } from "../kit/company.js";
import { openSite } from "../kit/site.js";
import { hasSlapd } from "../kit/slapd.js";
import { expectSilentRun, syncedCompany } from "../kit/story.js";

let aws;
beforeAll(async () => {
  aws = await startAws();
});
afterAll(() => aws.stop());

const rows = staff(40);

/** A pilot with a leaver and an open hold. It has no join rules, so only its links know the accounts. */
async function backedUpPilot() {
  const { site, directory } = await syncedCompany(rows, { accounts: { join: [] } });
  for (const gone of [1, 20]) {
    await site.csv(rows.slice(gone));
    await site.run();
  }
  const file = join(site.folder, "state.gz");
  await backup(site, file);
  return { site, directory, file };
}

describe.skipIf(!hasSlapd)("a backup", () => {
  it("moves a pilot to DynamoDB and back, with its links, used logins and holds", async () => {
    const pilot = await backedUpPilot();
    expect((await stat(pilot.file)).mode & 0o777).toBe(0o600);
    const { home } = await aws.createHome(["hr", "directory"]);
    const cloud = await openSite(pilot.site.file, { home });
    await restore(cloud, pilot.file, "operator");
    expect(await cloud.dump()).toEqual(await pilot.site.dump());

    await cloud.csv(rows.slice(20));
    await expectSilentRun({ site: cloud, directory: pilot.directory });
    expect(await cloud.inbox()).toEqual(await pilot.site.inbox());
    await cloud.approve((await cloud.inbox())[0]);
    await cloud.csv([...rows.slice(20), employee(1, "Ann", "Lee")]);
    expect(await cloud.run()).toMatchObject({ status: "ok", identities: { deleted: 19 } });
    expect((await pilot.directory.by("employeeNumber"))[1].uid).toEqual(["alee3"]);

    const second = join(cloud.folder, "state.gz");
    await backup(cloud, second);
    await restore(pilot.site, second, "operator", true);
    expect(await pilot.site.dump()).toEqual(await cloud.dump());
  });

  it("leaves a connector paused", async () => {
    const { site, file } = await backedUpPilot();
    await site.pause("directory");
    await restore(site, file, "operator", true);
    expect((await site.run()).connectors.directory.skipped).toBe("paused");
  });

  it("replaces neither another file nor, unasked, a state", async () => {
    const { site, file } = await backedUpPilot();
    await expect(backup(site, file)).rejects.toThrow("exists already");
    await expect(restore(site, file, "operator")).rejects.toThrow("--replace");
  });

  const edited = (change) => (bytes) => gzipSync(change(gunzipSync(bytes).toString()));
  it.each([
    ["is cut short", (bytes) => bytes.subarray(0, -50), /Cannot read/],
    ["is not compressed", () => "hello", /Cannot read/],
    ["has lost a line", edited((text) => text.replace(/\n\[.*/, "")), /not whole/],
    ["is something else", edited(() => "{}\n"), /not a Rejoin backup/],
    [
      "is from a later release",
      edited((text) => text.replace('"format":1', '"format":2')),
      /format 2/,
    ],
    [
      "is of another topology",
      edited((text) => text.replace('"name":"test"', '"name":"acme"')),
      /"acme"/,
    ],
  ])("is refused with the state untouched when it %s", async (_, spoil, cause) => {
    const { site, file } = await backedUpPilot();
    const before = await site.dump();
    await writeFile(file, spoil(await readFile(file)));
    await expect(restore(site, file, "operator", true)).rejects.toThrow(cause);
    expect(await site.dump()).toEqual(before);
  });

  it("that was restored only in part lets nothing run until it is restored again", async () => {
    const { site, directory, file } = await backedUpPilot();
    let writes = 0;
    const write = (items) =>
      ++writes > 2 ? Promise.reject(new Error("Disk full")) : site.home.table.write(items);
    const failing = {
      topology: site.topology,
      home: { ...site.home, table: { ...site.home.table, write: stageByStage(write) } },
    };
    await expect(restore(failing, file, "operator", true)).rejects.toThrow("Disk full");
    await expect(site.run()).rejects.toThrow("has not finished");

    await restore(site, file, "operator", true);
    expect(await expectSilentRun({ site, directory })).toMatchObject({ status: "attention" });
  });
});
