import { describe, expect, it } from "vitest";
import { openOverlayHome } from "../../functions/store/embedded/overlay.ts";
import { employee } from "../kit/company.js";
import { dyingAt } from "../kit/dying.js";
import { ann, bo, cy, DISABLING, di, hrToBook, titled, undoRun } from "../kit/undo.js";

describe("a crash", () => {
  it("in the run leaves it undoable, and the undo does not finish it", async () => {
    const { site, content } = await hrToBook([ann, bo, cy]);
    const before = await content();
    await site.csv([...titled("Bad", ann, bo, cy)]);
    const losingAnswers = (connector) => ({
      async write(type, changes) {
        await connector.write(type, changes.slice(0, 2));
        throw new Error("Killed");
      },
    });
    const bad = await site.run({ wrap: losingAnswers });
    expect(await content()).not.toEqual(before);

    expect(await undoRun(site, bad)).toMatchObject({ othersWait: true, holds: [{ count: 2 }] });
    expect(await content()).toEqual(before);
  });

  it("during the undo is made good by the next run", { timeout: 120_000 }, async () => {
    const { site, feed, content } = await hrToBook([ann, bo, cy, di], { accounts: DISABLING });
    const before = await content();
    const bad = await feed([
      { ...ann, LastName: "Null" },
      { ...bo, Title: "", ManagerID: "5" },
      cy,
      employee(5, "Test", "User"),
    ]);
    const [book, after, start] = [await site.read("book.ldif"), await content(), site.home];
    const undo = { run: bad.run, by: "operator", created: "delete" };

    let hasBegun = false;
    for (let nth = 1, wasDisturbed = true; wasDisturbed; nth += 4) {
      await site.write("book.ldif", book);
      site.home = openOverlayHome(start);
      const runtime = { home: dyingAt(site.home, nth) };
      wasDisturbed = (await site.run({ undo, runtime }).catch(() => {}))?.status !== "attention";
      await site.run();
      const items = await site.inbox();
      hasBegun ||= items.length > 0;
      expect(await content(), `write ${nth}`).toEqual(hasBegun ? before : after);
      expect(items, `write ${nth}`).toMatchObject(hasBegun ? [{ count: 4 }] : []);
      await site.home.close();
      site.home = start;
    }
    expect(hasBegun).toBe(true);
  });
});
