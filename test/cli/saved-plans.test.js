import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { planMarkdown } from "../../cli/views/plan-markdown.ts";
import { plan } from "../../functions/operations/plan/plan.ts";
import { awsForFile } from "../kit/aws-for-file.js";
import { commandIn } from "../kit/command.js";
import { accountRules, employee, hrFile, staff } from "../kit/company.js";
import { apply, applyWhole, PLAN_FILE, planRecords, save } from "../kit/saved-plan.js";
import { all, openSite, scratchFolder } from "../kit/site.js";
import { account, PEOPLE, parseLdif, record } from "../kit/slapd.js";
import { stackForTest } from "../kit/stack.js";

const aws = await awsForFile();

async function firstSync(rows) {
  const book = { kind: "ldif", path: "book.ldif", objects: { person: accountRules() } };
  const site = await openSite({ name: "plans", connectors: { hr: hrFile(), book } });
  await site.csv(rows);
  return site;
}

describe("plan --out and run --plan", () => {
  it("apply what was saved, list the rest, and overwrite nothing but a plan", async () => {
    const folder = await scratchFolder();
    const rejoin = commandIn(folder);
    const hr = join(folder, "hr.csv");
    await rejoin("init", ".");
    const [planned, overwriting, future] = await Promise.all([
      rejoin("plan", "--out", "next.plan", "--markdown"),
      rejoin("plan", "--out", "hr.csv"),
      rejoin("plan", "--out", "next.plan", "--at", "2099-01-01"),
    ]);
    expect(planned).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("| `directory` | 5 | 3 | 0 | 0 |"),
    });
    expect(overwriting).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("is not a plan"),
    });
    expect(future).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("cannot be used with"),
    });

    await writeFile(hr, (await readFile(hr, "utf8")).replace("Novak", "Nowak"));
    const applied = await rejoin("run", "--plan", "next.plan");
    expect(applied.status).toBe(2);
    expect(applied.stdout).toMatch(/^x add directory uid=snovak.*\n +its source data has changed/m);
  });

  it("work on a stack", async () => {
    const { rejoin, read, home } = await stackForTest(aws);
    const { digest } = (await rejoin("plan", "--out", "next.plan", "--json")).json();
    const applied = await rejoin("run", "--plan", "next.plan", "--json");
    expect(applied.json()).toMatchObject({
      status: "ok",
      plan: { digest, changes: 8 },
      refused: [],
    });
    expect(await read("directory.ldif")).toContain("uid: snovak2");
    expect(await planRecords({ home })).toEqual([]);
  });

  it("write nothing for a request whose plan is not stored, as in the sample", async () => {
    const site = await firstSync(staff(1));
    const report = await site.run(
      JSON.parse(await readFile("events/executions/plan.json", "utf8")),
    );
    expect(report.error).toContain("is waiting. Apply a plan with rejoin run --plan");
    expect(await site.dump()).toEqual([]);
  });
});

describe("a plan file", () => {
  it("shows hidden characters, and outlasts what git and editors do to it", async () => {
    const site = await firstSync([employee(1, "Zoë", "Lee", { Title: "A\u202eB\nC" })]);
    const text = await save(site);
    expect(text).toContain('["+","title","A\\u202eB\\nC"]');
    await site.write(PLAN_FILE, `\ufeff${text.replaceAll("\n", " \r\n")}\r\n`);
    expect(await apply(site)).toMatchObject({ status: "ok", writes: { length: 1 } });
  });

  it("is refused, and nothing is kept of it, if it is not as it was saved", async () => {
    const site = await firstSync(staff(2));
    const text = await save(site);
    const faults = [
      [text.replace("Clerk", "Chief"), "has been edited or damaged"],
      [text.replace(/.*"title".*\n/, ""), "has been edited or damaged"],
      [text.replace(/.*"end".*\n/, ""), "is cut short"],
      [text.replace("\n", "\n<<<<<<< HEAD\n"), "line 2: this is no line of a plan"],
      [text + text, "more after the end"],
      [text.replace('"format":1', '"format":2'), "Upgrade Rejoin"],
      ["", "is empty"],
      ["name: plans\n", "is not a Rejoin plan"],
    ];
    for (const [damaged, message] of faults) {
      await site.write(PLAN_FILE, damaged);
      await expect(apply(site)).rejects.toThrow(message);
    }
    await site.write(PLAN_FILE, text);
    site.file.connectors.book.objects.person.deprovision = "keep";
    await expect(apply(site)).rejects.toThrow("was made for another version of the topology");
    expect(await planRecords(site)).toEqual([]);
    expect(await site.dump()).toEqual([]);
  });
});

describe("a plan for a mirror", () => {
  it("moves a subtree, and has a changed password only as a digest", async () => {
    const secret = { userPassword: { from: "userPassword", secret: true } };
    const tree = (path, rules) => ({
      kind: "ldif",
      path,
      objects: { entry: { base: PEOPLE, mirror: true, anchor: "description", ...rules } },
    });
    const site = await openSite({
      name: "mirror",
      secretKey: "a key that is long enough",
      connectors: {
        old: tree("old.ldif", { project: true, import: secret }),
        new: tree("new.ldif", { provision: true, deprovision: "delete", export: secret }),
      },
    });
    for (const [ou, userPassword] of [
      ["Sales", "first-secret"],
      ["Trade", "second-secret"],
    ]) {
      const unit = `ou=${ou},${PEOPLE}`;
      await site.write(
        "old.ldif",
        record(unit, { objectClass: "organizationalUnit", ou, description: "unit" }) +
          account("ann", { description: "ann", userPassword }, unit),
      );
      await applyWhole(site);
      expect(await site.read("next.plan")).toContain('["+","userPassword","hmac-sha256:');
      expect(await site.read("next.plan")).not.toContain("-secret");
      expect(parseLdif(await site.read("new.ldif"))).toContainEqual(
        expect.objectContaining({ dn: `uid=ann,${unit}`, userPassword: [userPassword] }),
      );
    }
  });
});

describe("a plan in Markdown", () => {
  it("keeps directory text inside its block, and fits in a comment", async () => {
    const Title = "@team | <b>[x](y)</b>\n```\n# Title";
    const site = await firstSync([employee(1, "A", "Aa", { Title }), ...staff(400)]);
    const planned = await plan(site);
    const text = (await all(planMarkdown(planned))).join("\n");
    await planned.close();

    const [before, inside, after, ...more] = text.split(/^ {0,3}```.*$/m);
    expect(more).toEqual([]);
    expect(before).toContain("| `book` | 401 | 0 | 0 | 0 |");
    expect(inside).toContain("+     title: @team | <b>[x](y)</b>\\u000a```\\u000a# Title\n");
    expect(after.trim()).toBe(`… and ${401 - inside.match(/^\+ add /gm).length} more.`);
    expect(text.length).toBeLessThan(65_536);
  });
});
