import { once } from "node:events";
import { userInfo } from "node:os";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { commandIn, startCommand } from "../kit/command.js";
import { mirror } from "../kit/mirror.js";
import { openDirectory, openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { modify, remove } from "../kit/story.js";

const ANN = `uid=ann,${PEOPLE}`;
const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 100 });

async function serving() {
  const logged = { syncprov: true, sessionLog: 1000 };
  const source = await openDirectory(account("ann") + account("bo"), logged);
  const target = await openDirectory("", logged);
  const site = await openSite(mirror(source, target));
  const save = () => site.write("rejoin.yaml", JSON.stringify(site.file));
  await save();
  const { child, ended } = startCommand(site.folder, ["serve"]);
  onTestFinished(() => child.kill("SIGKILL"));
  const [url] = String(await once(child.stdout, "data")).match(/http:\S+/);
  const titleBecomes = (title) =>
    eventually(async () => expect((await target.by("uid")).ann.title).toEqual([title]));
  await eventually(async () => expect(await target.accounts()).toHaveLength(2));
  return {
    source,
    target,
    site,
    save,
    child,
    ended,
    url,
    titleBecomes,
    rejoin: commandIn(site.folder),
  };
}

describe.skipIf(!hasSlapd)("serve", () => {
  it("follows changes, repairs drift, outlasts an outage, and stops cleanly", async () => {
    const { source, target, child, ended, titleBecomes, rejoin } = await serving();
    await source.write(modify(ANN, { title: "Lead" }) + remove(`uid=bo,${PEOPLE}`));
    await titleBecomes("Lead");
    await target.write(modify(ANN, { title: "Emperor" }));
    await titleBecomes("Lead");
    await eventually(async () => expect(await target.accounts()).toHaveLength(1));

    await target.stop();
    await source.write(modify(ANN, { title: "Chief" }));
    await eventually(async () => expect((await rejoin("status")).status).toBe(1));
    await target.start();
    await titleBecomes("Chief");

    child.kill("SIGTERM");
    expect(await ended).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("target failed"),
    });
    expect(await rejoin("verify")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("In sync as of"),
    });
  });

  it("lets other commands work, and sees no drift, while changes keep coming", async () => {
    const { source, rejoin } = await serving();
    let isWriting = true;
    const writing = (async () => {
      for (let index = 0; isWriting; index++) {
        await source.write(modify(ANN, { title: `t${index}` }) + account(`new${index}`));
      }
    })();
    const statuses = [];
    for (const command of ["verify", "run", "plan", "dump", "verify"])
      statuses.push((await rejoin(command)).status);
    isWriting = false;
    await writing;
    expect(statuses).toEqual([0, 0, 0, 0, 0]);
  });

  it("takes up an edited topology, and goes on under the old one while the file is broken", async () => {
    const { source, site, save, titleBecomes, url } = await serving();
    const headers = { authorization: `Bearer ${new URL(url).searchParams.get("token")}` };
    const needs = async () =>
      (await (await fetch(new URL("/api/overview", url), { headers })).json()).needs;
    await site.write("rejoin.yaml", "name: [");
    await eventually(async () => expect(await needs()).toMatchObject([{ kind: "file" }]));
    await source.write(modify(ANN, { title: "Lead" }));
    await titleBecomes("Lead");

    const accounts = site.file.connectors.target.objects.person;
    accounts.export = { ...accounts.export, title: { expr: "title.upperAscii()" } };
    await save();
    await titleBecomes("LEAD");
    expect((await needs()).map(({ kind }) => kind)).not.toContain("file");
  });

  it("opens the console to the printed token, and runs for it between its own runs", async () => {
    const { url } = await serving();
    const headers = {
      authorization: `Bearer ${new URL(url).searchParams.get("token")}`,
      "content-type": "application/json",
    };
    const ask = async (path, init) =>
      (await fetch(new URL(path, url), { headers, ...init })).json();
    expect((await fetch(new URL("/api/overview", url))).status).toBe(401);
    const { run } = await ask("/api/runs", { method: "POST", body: "{}" });
    await eventually(async () =>
      expect(await ask(`/api/runs/${run}`)).toMatchObject({
        status: "ok",
        by: userInfo().username,
      }),
    );
  });
});
