import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { inflateRawSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { Connections } from "../../functions/connectors/connections.ts";
import { plan } from "../../functions/operations/plan/plan.ts";
import { getIdentities } from "../../functions/store/records/identities.ts";
import { openIntents } from "../../functions/store/records/intents.ts";
import { inSpace, spaceNamed } from "../../functions/workflow/batch.ts";
import { writeThrough } from "../../functions/workflow/export/secrets.ts";
import { runInProcess } from "../../functions/workflow/in-process.ts";
import { mirror } from "../kit/mirror.js";
import { all, openDirectory, openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { modify } from "../kit/story.js";

// The topology file cannot say `secret` yet, so these tests mark the attribute by hand.
vi.mock("../../functions/config/checks/passwords.ts", () => ({ checkNoPasswords() {} }));

const hashOf = (password) => `{SHA}${createHash("sha1").update(password).digest("base64")}`;
const dnOf = (uid) => `uid=${uid},${PEOPLE}`;
const person = (uid) => account(uid, { userPassword: hashOf(`${uid}-one`) });
const newPassword = (uid) => modify(dnOf(uid), { userPassword: hashOf(`${uid}-two`) });

function canBind({ url }, uid, password) {
  const flags = ["-x", "-H", url, "-D", dnOf(uid), "-w", password];
  return promisify(execFile)("ldapwhoami", flags, {
    env: { ...process.env, LDAPNOINIT: "1" },
  }).then(
    () => true,
    (error) => (error.code === 49 ? false : Promise.reject(error)),
  );
}

/** Notes every value that is written to the state or a queue, however short its stay. */
function overheard(home, heard) {
  function hear(text = "") {
    heard.push(text);
    const page = text.startsWith('{"attempt"') ? JSON.parse(text).page : text;
    try {
      heard.push(inflateRawSync(Buffer.from(page, "base64")).toString());
    } catch {
      // It is no page.
    }
  }
  function write(writes) {
    for (const { partition, sort, value } of writes) [partition, sort, value].forEach(hear);
    return home.table.write(writes);
  }
  function queue(name) {
    const inner = home.queue(name);
    function send(messages) {
      for (const { body } of messages) hear(body);
      return inner.send(messages);
    }
    return { ...inner, send };
  }
  return { ...home, table: { ...home.table, write }, queue };
}

/** Hands each batch, which its intents describe, to `writeThrough`. */
function writingThrough(runtime, beforeWrite) {
  const { topology, home } = runtime;
  const context = { runtime, topology, table: home.table, run: { request: {} } };
  async function write() {
    await beforeWrite?.();
    const pages = await all(openIntents(home.table, "target/person"));
    const intents = pages.flatMap((page) => page.intents);
    const identities = await getIdentities(
      home.table,
      intents.map(({ identity }) => identity),
    );
    const writes = intents.map((intent) => ({ intent, identity: identities.get(intent.identity) }));
    return writeThrough(inSpace(context, spaceNamed(topology, "target/person")), writes);
  }
  return { ...runtime, connect: async (plan) => ({ ...(await runtime.connect(plan)), write }) };
}

async function migration() {
  const source = await openDirectory(person("ann") + person("bo"), { sessionLog: 100 });
  const target = await openDirectory();
  const file = mirror(source, target);
  file.connectors.source.objects.person.import.userPassword = "userPassword";
  const site = await openSite(file);
  const { topology } = site;
  for (const space of topology.spaces) space.secrets = ["userpassword"];
  function useKey(key) {
    for (const connector of topology.connectors) connector.secretKey = key;
  }
  useKey("a key that is long enough");

  const heard = [];
  async function run({ beforeWrite, ...request } = {}) {
    const connections = new Connections();
    const runtime = { topology, home: overheard(site.home, heard), connect: connections.connect };
    return site
      .withRuntime({ runtime }, (whole) =>
        runInProcess(writingThrough(whole, beforeWrite), request),
      )
      .finally(() => connections.close());
  }
  return { source, target, site, topology, run, heard, useKey };
}

describe.skipIf(!hasSlapd)("a secret password", () => {
  it("lets its owner bind in the target, and is never stored or queued", async () => {
    const { source, target, run, heard } = await migration();
    expect(await run()).toMatchObject({ status: "ok" });
    expect(await canBind(target, "ann", "ann-one")).toBe(true);

    await source.write(newPassword("ann") + modify(dnOf("bo"), { userPassword: "" }));
    expect(await run()).toMatchObject({ status: "ok" });
    expect(await canBind(target, "ann", "ann-two")).toBe(true);
    expect(await canBind(target, "ann", "ann-one")).toBe(false);
    expect(await canBind(target, "bo", "bo-one")).toBe(false);

    const stamps = await target.stamps();
    await run({ mode: "full" });
    expect(await target.stamps()).toBe(stamps);

    expect(heard.join()).toMatch(/"change":\{[^}]*"userpassword":\["hmac-sha256:/);
    for (const hash of ["ann-one", "ann-two", "bo-one"].map(hashOf)) {
      expect(heard.join()).not.toContain(hash.slice(5));
      expect(heard.join()).not.toContain(Buffer.from(hash).toString("base64"));
    }
  });

  it("is put back when someone changes it in the target", async () => {
    const { target, run } = await migration();
    await run();
    await target.write(newPassword("bo"));
    await run();
    expect(await canBind(target, "bo", "bo-one")).toBe(true);
  });

  it.each([
    ["cannot be reached", ({ source }) => source.stop(), /could not be read from source/],
    ["is paused", ({ site }) => site.pause("source"), /source, which is paused/],
  ])("waits when its source %s, and other changes go on", async (_, disturb, cause) => {
    const story = await migration();
    const { source, target, site, run } = story;
    await run();
    await source.write(newPassword("ann") + modify(dnOf("bo"), { title: "Lead" }));
    await run({ beforeWrite: () => disturb(story) });
    expect(await site.inbox()).toMatchObject([{ summary: expect.stringMatching(cause) }]);
    expect((await target.by("uid")).bo.title).toEqual(["Lead"]);
    expect(await canBind(target, "ann", "ann-one")).toBe(true);

    await source.stop();
    await source.start();
    await site.resume("source");
    site.clock += 3_600_000;
    expect(await run()).toMatchObject({ status: "ok" });
    expect(await canBind(target, "ann", "ann-two")).toBe(true);
  });

  it("is not written when it has changed since it was read, until the next run", async () => {
    const { source, target, site, run } = await migration();
    await run({ beforeWrite: () => source.write(newPassword("ann")) });
    expect(Object.keys(await target.by("uid"))).toEqual(["bo"]);
    expect((await site.inbox())[0].summary).toMatch(/source no longer has the secret/);

    site.clock += 3_600_000;
    expect(await run()).toMatchObject({ status: "ok" });
    expect(await canBind(target, "ann", "ann-two")).toBe(true);
  });

  it("is read again under a new key, and not written again", async () => {
    const { target, run, useKey } = await migration();
    await run();
    const stamps = await target.stamps();
    useKey("another key that is long enough");
    const report = await run();
    expect(report.status).toBe("ok");
    expect(report.connectors.source.readInFull).toMatch(/another `secretKey`/);
    expect(await target.stamps()).toBe(stamps);
  });

  it("shows in a plan as a digest", async () => {
    const { target, site, topology } = await migration();
    const planned = await plan({ topology, home: site.home });
    const changes = await all(planned.changes());
    await planned.close();
    expect(changes.map(({ attributes }) => attributes.userPassword.after)).toEqual(
      Array(2).fill([expect.stringMatching(/^hmac-sha256:/)]),
    );
    expect(await target.accounts()).toEqual([]);
  });
});
