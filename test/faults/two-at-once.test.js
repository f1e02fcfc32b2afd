import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { restore } from "../../functions/operations/backup/backup.ts";
import { expectAtRest } from "../kit/at-rest.js";
import { isThorough } from "../kit/extent.js";
import { startFaultProxy } from "../kit/fault-proxy.js";
import { hasSlapd } from "../kit/slapd.js";
import { changingCompany } from "./changing-company.js";
import { startWatched } from "./watched-command.js";

/** A company in step, whose next run can be kept waiting in the middle of its writes. */
async function companyInStep() {
  const company = await changingCompany({ size: 12 });
  const { site, directory } = company;
  const proxy = await startFaultProxy(directory.url);
  onTestFinished(() => proxy.close());
  site.file.connectors.directory.url = proxy.url;
  await company.save();
  await site.run();

  /** Gives the function that lets the run go on, and waits for its end. */
  async function runUpToItsWrites() {
    await company.hire(5);
    const { ended } = startWatched(site, "run", "--json");
    // Only a write holds the title of an account.
    await new Promise((resolve) =>
      proxy.onSending(/Clerk/, () => resolve(directory.signal("SIGSTOP"), proxy.heal())),
    );
    return () => directory.signal("SIGCONT") && ended;
  }
  return { ...company, runUpToItsWrites };
}

/** A command that waits for the lease shows no sign of it, but for having the state open. */
async function startWaiting(site, ...words) {
  const command = startWatched(site, ...words);
  const maps = `/proc/${command.child.pid}/maps`;
  while (!(await readFile(maps, "utf8")).includes("state.mdb")) await sleep(50);
  await sleep(500);
  expect(command.child.exitCode).toBeNull();
  return command;
}

describe.skipIf(!hasSlapd)("beside a run that is writing", () => {
  test("a second run waits its turn, and finds nothing left to write", async () => {
    const company = await companyInStep();
    const goOn = await company.runUpToItsWrites();
    const second = await startWaiting(company.site, "run", "--json");

    const endings = await Promise.all([goOn(), second.ended]);
    expect(endings).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect(endings.map(({ json }) => json().connectors.book.exported.added)).toEqual([5, 0]);
    await company.expectAsFed();
  });

  test.runIf(isThorough)("serve starts, takes over, and lets the next run in", async () => {
    const company = await companyInStep();
    const goOn = await company.runUpToItsWrites();
    const serving = await startWaiting(company.site, "serve");
    expect(await goOn()).toMatchObject({ status: 0 });

    await company.change();
    await vi.waitFor(() => company.expectAsFed(), { timeout: 40_000, interval: 500 });
    await company.change();
    expect(await company.rejoin("run")).toMatchObject({ status: 0 });
    serving.child.kill("SIGTERM");
    expect(await serving.ended).toMatchObject({ status: 0 });
    await company.expectAsFed();
  });

  test("an approval is taken at once, and the next run acts on it", async () => {
    const company = await companyInStep();
    const { site, feed } = company;
    site.file.connectors.book.brake = { deleted: 0 };
    feed.rows.pop();
    await Promise.all([company.save(), site.csv(feed.rows)]);
    await site.run();
    const [hold] = await site.inbox();
    const goOn = await company.runUpToItsWrites();

    expect(await company.rejoin("approve", hold.id)).toMatchObject({ status: 0 });
    expect((await goOn()).json().status).not.toBe("failed");
    expect(await site.run()).toMatchObject({ status: "ok" });
    await company.expectAsFed();
  });

  test.runIf(isThorough)("a backup waits, and holds all that the run did", async () => {
    const company = await companyInStep();
    const { site } = company;
    const goOn = await company.runUpToItsWrites();
    const backup = await startWaiting(site, "backup", "state.gz");
    expect(await Promise.all([goOn(), backup.ended])).toMatchObject([{ status: 0 }, { status: 0 }]);

    await restore(site, `${site.folder}/state.gz`, "operator", true);
    await expectAtRest(site);
    await company.expectAsFed();
  });
});
