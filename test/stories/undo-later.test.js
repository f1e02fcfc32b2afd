import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { dnOf, group, people, person, twoTrees } from "../kit/groups.js";
import { byHand } from "../kit/manual-joins.js";
import { account } from "../kit/slapd.js";
import { ann, DISABLING, di, hrToBook, titled, undoRun } from "../kit/undo.js";

const STAFF = people(["ann", "bo", "cy"]);

async function trees(first) {
  const { site, groups } = await twoTrees();
  async function feed(ldif) {
    await site.write("source.ldif", ldif);
    return site.run();
  }
  await feed(first);
  return { site, groups, feed };
}

describe("an undo leaves what a later run has written again", () => {
  it("such as the disabling of someone who has really left", async () => {
    const { site, feed, column } = await hrToBook([ann, di], { accounts: DISABLING });
    const bad = await feed([ann]);
    await feed([ann, di]);
    await feed([ann]);

    const { left } = await undoRun(site, bad);

    expect(left).toEqual(["cn=Di Diaz employeeType: it has been edited since"]);
    expect(await column("employeeType")).toMatchObject({ 4: "disabled" });
    await runToRest(site);
  });

  it("such as a name, until those runs are undone too", async () => {
    const { site, feed, content } = await hrToBook([ann]);
    const before = await content();
    const runs = [];
    for (const LastName of ["Null", "Void", "Null"])
      runs.unshift(await feed([{ ...ann, LastName }]));
    const after = await content();

    await undoRun(site, runs[2]);
    expect(await content()).toEqual(after);

    for (const run of runs) await undoRun(site, run);
    expect(await content()).toEqual(before);
  });

  it("such as a member, but not one whose rename it only followed", async () => {
    const { site, feed, groups } = await trees(STAFF + group("Sales", ["ann"]));
    const bad = await feed(STAFF + group("Sales", ["ann", "bo", "cy"]));
    await feed(STAFF + group("Sales", ["ann", "cy"]));
    const renamed = people(["ann", "bo"]) + person("cyd", { description: "cy" });
    await feed(renamed + group("Sales", ["ann", "bo", "cyd"]));

    const { left } = await undoRun(site, bad);

    expect(left).toEqual([`cn=Sales member: ${dnOf("bo")} has been edited since`]);
    expect(await groups()).toEqual({ Sales: ["ann", "bo"] });
  });
});

it("an undo deletes a new group whose member was renamed, and keeps one that has grown", async () => {
  const { site, feed, groups } = await trees(STAFF);
  const bad = await feed(STAFF + group("Grown", ["ann"]) + group("Same", ["cy"]));
  const renamed = people(["ann", "bo"]) + person("cyd", { description: "cy" });
  await feed(renamed + group("Grown", ["ann", "bo"]) + group("Same", ["cyd"]));

  await undoRun(site, bad, { created: "delete" });

  expect(await groups()).toEqual({ Grown: ["ann", "bo"] });
});

describe("the hold of an undo", () => {
  const approvalOf = (when) => [{ on: "export", when, approval: { by: ["operator"] } }];

  it("outlasts another value that waits for approval", async () => {
    const accounts = { rules: approvalOf('title == "CEO"') };
    const { site, feed, column } = await hrToBook([ann], { accounts });
    await undoRun(site, await feed(titled("Bad", ann)));

    await feed(titled("CEO", ann));
    await feed(titled("Bad", ann));

    expect(await column("title")).toEqual({ 1: "Clerk" });
    expect(await site.inbox()).toContainEqual(expect.objectContaining({ kind: "held" }));
  });

  it("outlasts a new rule that asks for approval of the same leaver", async () => {
    const { site, feed } = await hrToBook([ann, di], { accounts: DISABLING });
    const { holds } = await undoRun(site, await feed([ann]));
    site.file.connectors.book.objects.person.rules = approvalOf('event() == "delete"');

    await site.run();

    expect(await site.inbox()).toContainEqual(holds[0]);
  });

  it("is not released by an answer to that of an earlier undo", async () => {
    const { site, feed, column } = await hrToBook([ann]);
    const bad = await feed([...titled("Bad", ann), di]);
    const [first] = (await undoRun(site, bad)).holds;
    await site.approve(first);
    const [second] = (await undoRun(site, bad, { created: "delete" })).holds;

    await site.run();

    expect(second.id).not.toBe(first.id);
    expect(await column("title")).toEqual({ 1: "Clerk" });
  });
});

it("an undo leaves a waiting unlink to the next run", async () => {
  const existing = account("old", { employeeNumber: "4", title: "Own" });
  const { site, feed, content } = await hrToBook([ann, di], { existing });
  const bad = await feed([...titled("Bad", ann), di]);
  await byHand(site).unlink(
    "book",
    Object.values(await content()).find((one) => one.employeeNumber[0] === "4").dn[0],
  );

  expect(await undoRun(site, bad)).toMatchObject({ othersWait: true });
  expect(await site.read("book.ldif")).not.toContain("title: Own");

  await site.run();
  expect(await site.read("book.ldif")).toContain("title: Own");
});
