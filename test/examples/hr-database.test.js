import { cp } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { counts, openSite } from "../kit/site.js";
import { sharedServer } from "../kit/sql/database.js";
import { hasPostgres, startPostgres } from "../kit/sql/postgres.js";

const TEAMS = `select t.name, u.login from team_members m
  join teams t on t.id = m.team_id join users u on u.id = m.user_id order by 1, 2`;

describe.skipIf(!hasPostgres)("the example of an HR database", () => {
  const open = sharedServer(startPostgres);

  it("takes people to the directory and on to the application, each change in one run", async () => {
    const site = await openSite();
    await cp("examples/hr-database", site.folder, { recursive: true });
    const { url, password, run } = await open(await site.read("tables.sql"));
    const env = { HR_URL: url, HR_PASSWORD: password, APP_URL: url, APP_PASSWORD: password };
    const value = parseTopology(await site.read("rejoin.yaml"), { folder: site.folder, env });
    Object.defineProperty(site, "topology", { value });
    async function teamsAfter(statement) {
      await run(statement);
      expect(await site.run()).toMatchObject({ status: "ok" });
      const { directory, app } = (await site.run()).connectors;
      expect([directory.exported, app.exported]).toEqual([counts(), counts()]);
      return (await run(TEAMS)).map((row) => row.join(" "));
    }

    expect(await teamsAfter("")).toEqual(["Research areyes", "Research zmuller", "Sales alee"]);
    expect(await run("select id, full_name from users where id <= 2 order by id")).toEqual([
      ["1", "Built in"],
      ["2", "Ana Reyes"],
    ]);

    const moved = await teamsAfter(`update employees set department = 'Sales' where number = 1003;
      insert into phones values (1003, '+1 555 0102')`);
    expect(moved).toEqual(["Research zmuller", "Sales alee", "Sales areyes"]);
    expect(await site.read("directory.ldif")).toContain("telephoneNumber: +1 555 0102");

    const left = await teamsAfter(
      "update employees set last_day = '2024-12-31' where number = 1001",
    );
    expect(left).toEqual(["Research zmuller", "Sales areyes"]);
    expect(await run("select count(*) from users where login = 'alee'")).toEqual([["0"]]);
  });
});
