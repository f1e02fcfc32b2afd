import { userInfo } from "node:os";
import { describe, expect, it } from "vitest";
import { commandIn } from "../kit/command.js";
import { ann, bo, office } from "../kit/office.js";

describe("explain, search, journal and forget", () => {
  it("tell a leaver's story as safe text and as JSON, and then erase it", async () => {
    const { site } = await office([{ ...ann, Title: "Clerk\u001b[2J", ManagerID: "2" }, bo], {
      accounts: {},
    });
    site.clock = Date.now();
    await site.run();
    await site.write("rejoin.yaml", JSON.stringify(site.file));
    const rejoin = commandIn(site.folder);

    const { stdout } = await rejoin("explain", "mail=e1@example.test");
    expect(stdout).toContain("title: Clerk\\u001b[2J  from hr");
    expect(stdout).toContain("manager: Bo Roy (hr 2)");
    expect(stdout).toContain("directory: in line");
    expect(stdout).not.toContain("\u001b");
    expect((await rejoin("search", "ROY", "--json")).json().identities).toMatchObject([
      { label: "Bo Roy (hr 2)" },
    ]);

    await site.csv([bo]);
    await site.run();
    const exported = await rejoin(
      "journal",
      "--identity",
      "hr:1",
      "--kind",
      "write",
      "--since",
      "1h",
      "--jsonl",
    );
    expect(
      exported.stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
        .at(-1),
    ).toMatchObject({
      type: "delete",
      changes: { employeeNumber: { before: ["1"] } },
    });
    expect((await rejoin("forget", "uid=alee")).stdout).toContain("Ann Lee (hr 1) is erased");
    const journal = (await rejoin("journal")).stdout;
    expect(journal).toContain(`forget, by ${userInfo().username}: one departed person`);
    expect(journal).not.toContain("alee");
    expect(await rejoin("explain", "hr:1")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Nobody matches"),
    });
  });
});
