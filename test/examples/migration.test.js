import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { commandIn } from "../kit/command.js";
import { scratchFolder } from "../kit/site.js";
import { hasSlapd } from "../kit/slapd.js";
import { modify, remove } from "../kit/story.js";
import { move, NEW, OLD, openTree, SECRET_KEY, user } from "../kit/trees.js";

const ANN = "uid=ann,ou=sales,ou=people,~";
const BO = "uid=bo,ou=people,~";
const CUT_OVER = modify(ANN, { employeeType: "migrated" });
const ROLL_BACK = modify(ANN, { employeeType: "" });
const SERVER = { sessionLog: 100, database: ["access to * by self write by * read"] };

/** A copy of the example, after its first run. */
async function migration() {
  const [folder, old, fresh] = await Promise.all([
    scratchFolder(),
    openTree(OLD, await readFile("examples/migration/old.ldif", "utf8"), SERVER),
    openTree(NEW, "", SERVER),
  ]);
  await cp("examples/migration", folder, { recursive: true });
  const env = { REJOIN_KEY: SECRET_KEY };
  for (const [name, { url, bindDn, password }] of Object.entries({ OLD: old, NEW: fresh })) {
    Object.assign(env, {
      [`${name}_URL`]: url,
      [`${name}_BIND_DN`]: bindDn,
      [`${name}_PASSWORD`]: password,
    });
  }
  const rejoin = commandIn(folder, { env });
  const stamps = () => Promise.all([old.stamps(), fresh.stamps()]);

  /** Runs, expects the trees to be alike, and gives them. */
  async function sync() {
    expect(await rejoin("run")).toMatchObject({ status: 0 });
    const tree = await old.read();
    expect(await fresh.read()).toEqual(tree);
    return tree;
  }
  await sync();
  return {
    old,
    fresh,
    sync,
    rejoin,
    async expectPassword(password) {
      await sync();
      for (const tree of [old, fresh]) expect(await tree.canBind(ANN, password)).toBe(true);
    },
    async expectRest() {
      const before = await stamps();
      expect(await rejoin("verify")).toMatchObject({ status: 0 });
      expect(await rejoin("run", "--full")).toMatchObject({ status: 0 });
      expect(await stamps()).toEqual(before);
    },
    async editFile(from, to) {
      const path = join(folder, "rejoin.yaml");
      await writeFile(path, (await readFile(path, "utf8")).replace(from, to));
    },
  };
}

/** As Ann herself does it, so that the server makes a hash of its own. */
const changePassword = (tree, from, to) => tree.as(ANN, from).run("ldappasswd", ["-s", to]);

describe.skipIf(!hasSlapd)("the example of a migration", () => {
  it("keeps a password through cut-over and rollback, and a change in between", async () => {
    const { old, fresh, expectPassword, expectRest } = await migration();
    await old.write(CUT_OVER);
    await expectPassword("ann-one");
    await changePassword(fresh, "ann-one", "ann-two");
    await expectPassword("ann-two");
    await changePassword(old, "ann-two", "in the wrong place");
    await expectPassword("ann-two");
    await fresh.write(ROLL_BACK);
    await expectPassword("ann-two");
    await changePassword(old, "ann-two", "ann-three");
    await expectPassword("ann-three");
    await expectRest();
  });

  it.each(["former", "coming"])(
    "keeps one that is changed at the %s master just before a flip",
    async (which) => {
      const { old, fresh, expectPassword, expectRest } = await migration();
      const [first, second] = which === "former" ? [old, fresh] : [fresh, old];
      await changePassword(first, "ann-one", "ann-two");
      await fresh.write(CUT_OVER);
      await expectPassword("ann-two");
      await changePassword(second, "ann-two", "ann-three");
      await old.write(ROLL_BACK);
      await expectPassword("ann-three");
      await expectRest();
    },
  );

  it("lets each person's master decide, and takes joiners from both sides", async () => {
    const { old, fresh, sync, expectRest } = await migration();
    await old.write(CUT_OVER);
    await sync();
    const titles = (title) => modify(ANN, { title }) + modify(BO, { title });
    await old.write(titles("From old") + user("uid=cy,ou=people,~"));
    await fresh.write(titles("From new") + user("uid=di,ou=people,~", { userPassword: "di-one" }));
    const tree = await sync();
    expect([tree[ANN], tree[BO]]).toEqual(
      ["new", "old"].map((side) => expect.arrayContaining([`title: From ${side}`])),
    );
    expect(await old.canBind("uid=di,ou=people,~", "di-one")).toBe(true);

    await old.write(remove(ANN) + remove("uid=cy,ou=people,~"));
    await fresh.write(remove(BO));
    const { "uid=cy,ou=people,~": _, ...staying } = tree;
    expect(await sync()).toEqual(staying);

    await old.write(move("ou=people,~", "ou=staff"));
    expect(Object.keys(await sync())).toContain("uid=ann,ou=sales,ou=staff,~");
    await expectRest();
  });

  it("ends with the new directory on its own, and untouched", async () => {
    const { fresh, sync, rejoin, editFile, expectRest } = await migration();
    await editFile(/owner:\n.*\n.*- old/, "owner: new");
    await sync();
    await fresh.write(modify("cn=staff,ou=groups,~", { member: BO }));
    expect((await sync())["cn=staff,ou=groups,~"]).not.toContain(`member: ${ANN}`);

    const before = await fresh.stamps();
    await editFile(/ {2}old:.*?\n\n/s, "");
    await rejoin("run");
    for (const { id } of (await rejoin("inbox", "--json")).json().items)
      await rejoin("approve", id);
    expect(await rejoin("run")).toMatchObject({ status: 0 });
    expect(await fresh.stamps()).toBe(before);
    await expectRest();
  });
});
