import { createHash } from "node:crypto";
import { inflateRawSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { plan } from "../../functions/operations/plan/plan.ts";
import { stageByStage } from "../../functions/store/table.ts";
import { expectAtRest, recordedRun, runToRest } from "../kit/at-rest.js";
import { ldap } from "../kit/company.js";
import { all } from "../kit/site.js";
import { hasSlapd } from "../kit/slapd.js";
import { modify } from "../kit/story.js";
import { INTO, mirrored, NEW, OLD, under, user } from "../kit/trees.js";

const [ANN, BO] = ["uid=ann,~", "uid=bo,~"];
const mirror = { secret: ["userPassword"] };
const hashOf = (password) => `{SHA}${createHash("sha1").update(password).digest("base64")}`;
const setPassword = (dn, userPassword) => modify(dn, { userPassword });
const HASHED =
  user(ANN, { userPassword: hashOf("ann-one") }) + user(BO, { userPassword: hashOf("bo-one") });
const IN_CLEAR = user(ANN, { userPassword: "ann-one" });

const HASHING = {
  global: ["moduleload ppolicy"],
  database: ["overlay ppolicy", "ppolicy_hash_cleartext"],
};
const HIDING = {
  database: [
    "access to attrs=userPassword by anonymous auth by users =w",
    "access to * by users write",
  ],
};

/** People flow by named attributes, of which the password is one. */
async function flowing(ldif = HASHED, servers = { source: { sessionLog: 100 } }) {
  const story = await mirrored(ldif, { servers });
  const flows = (secret) => ({ uid: "uid", cn: "cn", sn: "sn", title: "title", ...secret });
  const people = (tree, rules) =>
    ldap(tree, { person: { base: tree.base, objectClass: "inetOrgPerson", ...rules } });
  story.site.file.connectors = {
    source: people(story.source, {
      project: true,
      import: flows({ password: { from: "userPassword", secret: true } }),
    }),
    target: people(story.target, {
      provision: { rdn: "uid" },
      deprovision: "delete",
      export: flows({ userPassword: { from: "password", secret: true } }),
    }),
  };
  return story;
}

/** A mirror to such a server, and with `authority` back again. Nothing has run. */
async function mirroredTo(server, authority, { ldif = IN_CLEAR, existing } = {}) {
  const story = await mirrored(ldif, { mirror, existing, servers: { target: server } });
  const { target, site, rules } = story;
  if (server === HIDING) {
    // Access rules do not hold for the administrator, so Rejoin binds as the base entry.
    const objectClass = "domain\nobjectClass: simpleSecurityObject";
    await target.write(modify("~", { objectClass, userPassword: target.password }));
    site.file.connectors.target.bindDn = NEW;
  }
  if (!authority) return story;
  Object.assign(rules.source, INTO);
  rules.target.project = true;
  site.file.metaverse = { entry: { authority, owner: "source" } };
  return story;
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
  return { ...home, table: { ...home.table, write: stageByStage(write) }, queue };
}

/** Runs, and does something between the reading and the writing. */
function runDisturbed(site, disturb) {
  const { table } = site.home;
  let disturbance;
  async function write(writes) {
    if (writes.some(({ partition }) => partition.startsWith("intent"))) disturbance ??= disturb();
    await disturbance;
    return table.write(writes);
  }
  return site.run({
    runtime: { home: { ...site.home, table: { ...table, write: stageByStage(write) } } },
  });
}

describe.skipIf(!hasSlapd)("a secret password", () => {
  it("lets its owner bind in the target, and is never stored or queued", async () => {
    const { source, target, site } = await flowing();
    const heard = [];
    site.home = overheard(site.home, heard);
    await runToRest(site);
    expect(await target.canBind(ANN, "ann-one")).toBe(true);

    await source.write(setPassword(ANN, hashOf("ann-two")) + setPassword(BO, ""));
    await runToRest(site);
    expect(await target.canBind(ANN, "ann-two")).toBe(true);
    expect(await target.canBind(ANN, "ann-one")).toBe(false);
    expect(await target.canBind(BO, "bo-one")).toBe(false);

    expect(heard.join()).toMatch(/"change":\{[^}]*"userpassword":\["hmac-sha256:/);
    for (const hash of ["ann-one", "ann-two", "bo-one"].map(hashOf)) {
      expect(heard.join()).not.toContain(hash.slice(5));
      expect(heard.join()).not.toContain(Buffer.from(hash).toString("base64"));
    }
  });

  it("does not move with a mirror that does not name it", async () => {
    const existing = user(BO, { userPassword: "bo-own" });
    const { target, site } = await mirrored(HASHED, { existing });
    await site.run();
    expect(await target.read("userPassword")).toEqual({
      [ANN]: [],
      [BO]: ["userpassword: bo-own"],
    });
  });

  it("is read from an LDIF file", async () => {
    const { target, site } = await mirrored("", { mirror });
    const objects = { entry: { base: OLD, mirror, project: true } };
    site.file.connectors.source = { kind: "ldif", path: "old.ldif", objects };
    await site.write("old.ldif", under(OLD, HASHED));
    await runToRest(site);
    expect(await target.canBind(BO, "bo-one")).toBe(true);
  });

  it("is put back when someone changes it in the target", async () => {
    const { target, site } = await flowing();
    await site.run();
    await target.write(setPassword(BO, "bo-two"));
    await site.run();
    expect(await target.canBind(BO, "bo-one")).toBe(true);
  });

  it.each([
    ["cannot be reached", ({ source }) => source.stop(), /could not be read from source/],
    ["is paused", ({ site }) => site.pause("source"), /source, which is paused/],
  ])("waits when its source %s, and other changes go on", async (_, disturb, cause) => {
    const story = await flowing();
    const { source, target, site } = story;
    await site.run();
    await source.write(setPassword(ANN, "ann-two") + modify(BO, { title: "Lead" }));
    await runDisturbed(site, () => disturb(story));
    expect(await site.inbox()).toMatchObject([{ summary: expect.stringMatching(cause) }]);
    expect((await target.by("uid")).bo.title).toEqual(["Lead"]);
    expect(await target.canBind(ANN, "ann-one")).toBe(true);

    await source.stop();
    await source.start();
    await site.resume("source");
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await target.canBind(ANN, "ann-two")).toBe(true);
  });

  it("is not written when it has changed since it was read, until the next run", async () => {
    const { source, target, site } = await flowing();
    await runDisturbed(site, () => source.write(setPassword(ANN, "ann-two")));
    expect(Object.keys(await target.read())).toEqual([BO]);
    expect((await site.inbox())[0].summary).toMatch(/source no longer has the secret/);

    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await target.canBind(ANN, "ann-two")).toBe(true);
  });

  it.each([
    ["one way", undefined],
    ["both ways", "owner"],
    ["both ways by time", "latest"],
  ])(
    "is read again under a new key, and not written again, if it flows %s",
    async (_, authority) => {
      const { site } = await mirroredTo({}, authority);
      await site.run();
      site.file.secretKey = "another key that is long enough";
      expect(await recordedRun(site)).toMatchObject({ status: "ok", writes: [] });
      await expectAtRest(site);
    },
  );

  it("shows in a plan as a digest", async () => {
    const { target, site } = await flowing();
    const planned = await plan(site);
    const changes = await all(planned.changes());
    await planned.close();
    expect(changes.map(({ attributes }) => attributes.userPassword.after)).toEqual(
      Array(2).fill([expect.stringMatching(/^hmac-sha256:/)]),
    );
    expect(await target.accounts()).toEqual([]);
  });
});

describe.skipIf(!hasSlapd).each([
  ["hashes", HASHING],
  ["hides", HIDING],
])("a target that %s the password that it is given", (_, server) => {
  it.each([
    ["one way", undefined],
    ["both ways", "latest"],
  ])("gets it once, and loses it with the source, if it flows %s", async (_, authority) => {
    const { source, target, site } = await mirroredTo(server, authority);
    await runToRest(site);
    await source.write(setPassword(ANN, "ann-two"));
    await runToRest(site);
    expect(await target.canBind(ANN, "ann-two")).toBe(true);
    expect((await source.read("userPassword"))[ANN]).toEqual(["userpassword: ann-two"]);

    await source.write(setPassword(ANN, ""));
    await runToRest(site);
    expect(await target.canBind(ANN, "ann-two")).toBe(false);
  });

  it("takes it from nobody by becoming the owner", async () => {
    const { source, target, site } = await mirroredTo(server, "owner");
    await site.run();
    site.file.metaverse.entry.owner = "target";
    expect(await recordedRun(site)).toMatchObject({ status: "ok", writes: [] });
    await expectAtRest(site);
    expect(await source.canBind(ANN, "ann-one")).toBe(true);
    expect(await target.canBind(ANN, "ann-one")).toBe(true);
  });
});

describe.skipIf(!hasSlapd)("a hashed or hidden password", () => {
  it("is restored from the owner's hash when the other copy is overwritten", async () => {
    const { source, site } = await mirroredTo(HASHING, "owner");
    await site.run();
    site.file.metaverse.entry.owner = "target";
    await site.run();
    await source.write(setPassword(ANN, "not hers"));
    await runToRest(site);
    expect(await source.canBind(ANN, "ann-one")).toBe(true);
  });

  it("does not keep a new account from being known after a crash, with no join rule", async () => {
    const { site } = await flowing(IN_CLEAR, { target: HASHING });
    const wrap = (connector) => ({
      write: (...batch) => connector.write(...batch).then(() => Promise.reject(new Error("Died"))),
    });
    expect(await site.run({ wrap })).toMatchObject({ status: "failed" });
    expect(await recordedRun(site)).toMatchObject({ status: "ok", writes: [] });
  });

  it("is not taken for none in an adopted entry that is the owner", async () => {
    const { source, site } = await mirroredTo(HIDING, "owner", { existing: IN_CLEAR });
    site.file.metaverse.entry.owner = "target";
    await runToRest(site);
    expect(await source.canBind(ANN, "ann-one")).toBe(true);
  });

  it("is held by the brake when the source stops showing many", async () => {
    const dns = Array.from({ length: 12 }, (_, index) => `uid=u${index},~`);
    const ldif = dns.map((dn) => user(dn, { userPassword: "one" })).join("");
    const { source, site } = await mirroredTo(HIDING, undefined, { ldif });
    await site.run();
    await source.write(dns.map((dn) => setPassword(dn, "")).join(""));
    expect((await recordedRun(site)).writes).toEqual([]);
    expect(await site.inbox()).toMatchObject([{ kind: "held" }]);
  });
});
