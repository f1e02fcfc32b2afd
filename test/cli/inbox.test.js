import { userInfo } from "node:os";
import { describe, expect, it } from "vitest";
import { ann, bo, chief, guardedOffice, needsDana } from "../kit/approvals.js";
import { awsForFile } from "../kit/aws-for-file.js";
import { commandIn } from "../kit/command.js";
import { account } from "../kit/slapd.js";
import { stackForTest } from "../kit/stack.js";

const aws = await awsForFile();

describe("the inbox commands", () => {
  it("show what would change, and answer under the OS user, whatever the environment says", async () => {
    const { site, feed, valuesOf } = await guardedOffice([
      needsDana("export", 'sn == "Lee"', { by: userInfo().username }),
      needsDana("export", 'sn == "Roy"'),
    ]);
    const twins = ["cy1", "cy2"].map((uid) => account(uid, { cn: uid, mail: "cy@example.test" }));
    await site.write("out.ldif", `${await site.read("out.ldif")}\n${twins.join("")}`);
    const cy = { ...bo, EmployeeID: "3", LastName: "\u001b[2JKim", Email: "cy@example.test" };
    await feed([chief(ann), chief(bo), cy]);
    await site.write("rejoin.yaml", JSON.stringify(site.file));
    const rejoin = commandIn(site.folder, { env: { USER: "dana", LOGNAME: "dana" } });

    const { stdout } = await rejoin("inbox");
    expect(stdout).toMatch(/- title: Clerk\n {4}\+ title: Chief\n {4}needs dana; expires 20/);
    expect(stdout).toMatch(/\n {4}mail +cy@example\.test +cy@example\.test +cy@example\.test\n/);
    expect(stdout).toMatch(/\n {4}sn +\\u001b\[2JKim +≠ /);
    expect((await rejoin("inbox", "--json", "--limit", "1")).json()).toMatchObject({
      count: 1,
      more: true,
    });

    const [seen] = /--count 2 --seen \w+/.exec(
      (await rejoin("inbox", "--kind", "approval")).stdout,
    );
    const bulk = await rejoin("approve", "--kind", "approval", ...seen.split(" "));
    expect(bulk).toMatchObject({ status: 2, stdout: expect.stringContaining("only by dana") });
    expect((await rejoin("run")).stdout).toContain("1 ambiguous, 1 to approve");
    expect(await valuesOf()).toMatchObject({ 1: "Chief", 2: "Clerk" });
  });

  it("answer on a stack under the caller's ARN", async () => {
    const { rejoin, home, edit } = await stackForTest(aws);
    await edit("hr.csv", (text) => text.replace("1007,", ","));
    await rejoin("run");
    const [{ id }] = (await rejoin("inbox", "--json")).json().items;
    expect((await rejoin("reject", id)).status).toBe(0);
    const [[{ value }]] = await home.table.query([{ partition: "decisions", limit: 1 }]);
    expect(JSON.parse(value).by).toBe("arn:aws:iam::000000000000:root");
  });
});
