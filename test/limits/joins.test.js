import { expect, it } from "vitest";
import { direct } from "../../functions/operations/manual-joins/direct.ts";
import { cappedSite, people } from "./capped.js";

it.each([
  [49, "joins the one", "0"],
  [50, "is ambiguous", undefined],
])("a key with %i holders, of which all but one are excluded, %s", async (count, _, linked) => {
  const desks = { anchor: "id", join: [{ name: "name" }] };
  const site = await cappedSite({
    hr: { kind: "csv", path: "hr.csv", objects: people() },
    desks: { kind: "csv", path: "desks.csv", objects: { person: desks } },
  });
  const rows = Array.from({ length: count }, (_, id) => ({ id: `${id}`, name: "Ana" }));
  await site.csv(rows, "desks.csv");
  await site.csv([{ id: "a", name: "Ana", note: "" }]);
  await site.run();
  for (const { id } of rows.slice(1)) {
    await direct(site, { action: "exclude", connector: "desks", name: id }, "operator");
  }
  const { inbox } = await site.run();
  expect((await site.dump()).map(({ links }) => links.desks)).toEqual([linked]);
  expect(inbox.ambiguous > 0).toBe(linked === undefined);
});
