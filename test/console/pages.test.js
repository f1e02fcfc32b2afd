import { readFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { hasChromium } from "../kit/chromium.js";
import { employee, staff } from "../kit/company.js";
import { ann, bo, routesOf, servedSite, troubledSite } from "../kit/served-site.js";
import { hasSlapd, PEOPLE } from "../kit/slapd.js";
import { browserForSuite, PHONE } from "../kit/tab.js";

describe.skipIf(!hasChromium || !hasSlapd)("the console in a browser", () => {
  const { visit, signIn } = browserForSuite();

  it("previews a first run, starts it, and then draws the topology with its changes", async () => {
    const served = await servedSite();
    const { page, sees, press, confirm, go, main } = await visit(served);
    await sees("hr/person:import Not read yet lag 0 s queue 0");

    await press("Preview a run");
    await confirm("Preview", "It changes nothing.");
    await sees("it would create 2 accounts");
    await sees(`create uid=u1,${PEOPLE}`);
    expect(Object.keys(await served.accounts())).toEqual(["printer"]);

    await press("Start this run");
    await confirm("Start", "it would create 2 accounts");
    await sees(`Ann Lee (hr 1) created directory/person uid=u1,${PEOPLE}`);
    expect(await served.accounts()).toHaveProperty("u2");
    await go("runs");
    await sees("by dana OK just now");

    await go("overview");
    await sees("directory/person:export OK lag 0 s queue 0");
    await sees("Changes 4 imported 2 exported");
    await main.getByLabel("Changes over time").press("Home");
    await sees(/Changes from .* 0 imported 0 exported/);

    await press("Pause directory");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Enter");
    await confirm("Pause", "directory is neither read nor written until it is resumed");
    await sees("directory/person:export Paused");
    await press("Resume directory");
    await confirm("Resume", "is read and written again");
    await sees("directory/person:export OK");
  });

  it("follows a run by phase, shows its diffs, and undoes it", async () => {
    const served = await servedSite();
    const { site } = served;
    await site.run();
    await site.csv([{ ...ann, Title: "Cook" }, bo]);
    const { page, sees, follow, press, confirm, go } = await visit(served, "inbox");
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const wrap = (real) => ({ write: (...batch) => released.then(() => real.write(...batch)) });
    const running = site.run({ wrap });
    try {
      await served.api.until("/runs", ({ items }) => items[0].status === "running");
      await go("runs");
      await follow("Run");
      await sees("Export directory/person 1 left", page.locator("[aria-current=step]"));
    } finally {
      release();
    }
    const { run } = await running;
    await sees("title Clerk Cook");

    await press("Undo");
    await confirm("Undo", "This takes back what the run wrote to 1 account");
    await sees(`Undo of ${run}`);
    await sees("title Cook Clerk");
    expect((await served.accounts()).u1.title).toEqual(["Clerk"]);
  });

  it("finds a person, explains them, and links an account that belongs to nobody", async () => {
    const served = await troubledSite();
    const { page, main, dialog, sees, follow, press, confirm, go } = await visit(
      served,
      "identities",
    );
    await main.getByRole("searchbox").fill("lee");
    await sees("Ann Lee (hr 1) person sn Lee");
    await follow("Ann Lee");
    await sees("title Chief hr Intern from phones: hr ranks higher");
    await sees(/Timeline .* values changed .* title Clerk Chief/);
    await follow("Open in the inbox");
    await sees("Needs dana");
    await page.goBack();
    await page.goBack();
    await sees("Matches Ann Lee");
    expect(await main.getByRole("searchbox").inputValue()).toBe("lee");

    await go("identities?text=Cy");
    await follow("Cy Kim");
    await sees("directory/person No account Ambiguous:");

    await go("spaces");
    await follow("3 unlinked");
    await follow("uid=printer");
    await sees("Why it belongs to nobody No match:");
    await press("Link to…");
    await dialog.getByLabel("Cy Kim").check();
    await confirm("Link", "Their values are then written to it.");
    await served.site.run();
    expect((await served.directory.by("employeeNumber"))[3].entryUUID).toEqual([
      new URLSearchParams(page.url().split("?")[1]).get("anchor"),
    ]);
  });

  it("answers each kind of item, one at a time and in bulk", async () => {
    const served = await troubledSite();
    const { page, main, item, sees, follow, press, confirm } = await visit(served);
    await follow("1 join is ambiguous.");
    await sees("Differs: Cook", main.locator(".differs"));
    const number = (await main.locator("th", { hasText: "uid=kim1" }).innerText()).match(/\d/);
    await press(`Exclude candidate ${3 - number}`);
    await sees("It is not joined, projected or written", page.locator("dialog"));
    await page.keyboard.press("Escape");
    await press(`Link candidate ${number}`);
    await confirm("Link", "The next run links Cy Kim (hr 3) to directory uid=kim1");
    await sees("Nothing of this kind is waiting");

    await follow("All");
    await sees("Size 1 change Kind Deleted Cause", item("Hold"));
    await press("Release");
    await confirm("Release", "This releases a hold on 1 change in directory.");
    await sees("title Clerk Chief", item("Approval"));
    await press("Approve");
    await confirm("Approve", "applies the change exactly as shown");
    await press("Retry", item("No5"));
    await confirm("Retry", "The next run tries again.");
    await served.site.run();
    const byNumber = await served.directory.by("employeeNumber");
    expect(Object.keys(byNumber)).toEqual(["1", "2", "3"]);
    expect([byNumber[1].title, byNumber[3].mail]).toEqual([["Chief"], ["e3@example.test"]]);

    await follow("Failed");
    await sees("Attempts 2", item("No5"));
    await main.getByLabel("Select all shown").check();
    await press("Stop retrying", main.getByLabel("Selection"));
    await confirm("Stop retrying", "This stops retrying 2 failed objects.");
    await sees("Nothing of this kind is waiting");
    expect(await served.site.inbox()).toEqual([]);
  });

  it("pages through a long inbox, and answers all that match, shown or not", async () => {
    const refused = staff(55).map((row) => ({ ...row, Email: `ë${row.Email}` }));
    const served = await servedSite(refused);
    await served.site.run();
    const { main, sees, press, confirm } = await visit(served, "inbox?kind=error");
    await press("Show more");
    await main.locator("article").nth(49).waitFor();
    await main.getByLabel("Select all shown").check();
    await sees("50 selected");
    await press("Select all that match");
    await press("Retry", main.getByLabel("Selection"));
    await confirm("Retry", "This retries 55 failed objects.");
    await sees("Nothing of this kind is waiting");
  });

  it("keeps the dialog open and says why, if the item has gone meanwhile", async () => {
    const served = await troubledSite();
    const { dialog, sees, press, tolerate } = await visit(served, "inbox?kind=approval");
    tolerate("404");
    await press("Approve");
    await served.site.csv([ann, bo]);
    await served.site.run();
    await press("Approve", dialog);
    await sees("The inbox has no such item.", dialog.getByRole("alert"));
  });

  it("shows drift down to the attribute, downloads it, and tries an expression", async () => {
    const served = await servedSite();
    await served.site.run();
    await served.directory.write(
      `dn: uid=u2,${PEOPLE}\nchangetype: modify\nreplace: title\ntitle: Boss\n`,
    );

    const { page, main, sees, follow, press, confirm, go } = await visit(served, "drift");
    await sees("Nothing has been verified yet");
    await press("Verify now");
    await confirm("Verify", "It writes to none of them");
    await sees("Attribute Found Expected title Boss Clerk");
    const [download] = await Promise.all([page.waitForEvent("download"), follow("Download CSV")]);
    expect(await readFile(await download.path(), "utf8")).toContain("title,Clerk,Boss");

    await go("rules");
    await sees("Import from hr Is set from employeeId EmployeeID");
    await press("Try the expression for cn");
    await main.getByLabel("Bo Roy").check();
    await sees(/^Bo Roy$/, main.locator("output"));
    await main.getByLabel("Try it on").selectOption("An object of hr/person");
    await main.getByLabel("1", { exact: true }).check();
    await main.getByRole("textbox").fill("LastName.upperAscii()");
    await sees("LEE LastName = Lee");
    await main.getByRole("textbox").fill("LastName +");
    await main.locator("output .fault").waitFor();
  });

  it("takes an approver on a phone two taps, and journals their name", async () => {
    const served = await troubledSite();
    const phone = { viewport: PHONE, isMobile: true, hasTouch: true };
    const { main, dialog, button, sees, go } = await signIn(served, "dana", phone);
    const { y, height } = await button("Approve").boundingBox();
    expect(y + height).toBeLessThan(PHONE.height - 60);
    await button("Approve").tap();
    await button("Approve", dialog).tap();
    await sees("Nothing of this kind is waiting");

    await go("inbox?kind=all");
    await sees("This takes the role of operator.");
    expect(await main.getByRole("button").count()).toBe(0);
    const { run } = await served.site.run();
    expect((await served.accounts()).u1.title).toEqual(["Chief"]);
    await go(`runs/${run}?kind=decision`);
    await sees("by dana");
  });

  it("offers a viewer no controls, fits a phone on every page, and signs out", async () => {
    const served = await troubledSite();
    const routes = await routesOf(served);
    const { page, main, go, sees, press, overflow, tolerate } = await signIn(served, "vi");
    await page.setViewportSize(PHONE);
    for (const route of routes) {
      await go(route);
      const controls = await main.locator("button, article input").allInnerTexts();
      expect(
        controls.filter((text) => !["Try", "Show more"].includes(text)),
        route,
      ).toEqual([]);
      expect(await overflow(), route).toBe(0);
    }
    tolerate("401");
    await press("Sign out", page);
    await sees("You are signed out");
  });

  it("passes axe on every page, in light and dark", async () => {
    const served = await troubledSite();
    const routes = await routesOf(served);
    const { page, go, press, violations } = await visit(served);
    for (const route of routes) {
      await go(route);
      expect.soft(await violations(), route).toEqual([]);
    }
    await page.setViewportSize(PHONE);
    await go("inbox?kind=ambiguous");
    expect.soft(await violations()).toEqual([]);
    await go("runs");
    await press("Start a run");
    expect(await violations()).toEqual([]);
  }, 180_000);

  it("keeps a name text, whatever markup, direction or length it has", async () => {
    const markup = '<img src=x onerror="alert(1)"><b>';
    const last = `${"W".repeat(150)}\u202eليلى`;
    const served = await servedSite([employee(1, markup, last)]);
    const { run } = await served.site.run();
    const [{ id }] = await served.api.list("/identities");
    const { page, main, sees, go, overflow } = await visit(served);
    await page.setViewportSize(PHONE);
    const trial = `rules?identity=${id}&expression=givenName`;
    for (const route of [
      "identities",
      `identities/${id}`,
      `runs/${run}`,
      "spaces?space=hr/person",
      trial,
    ]) {
      await go(route);
      await sees(markup);
      await sees("[U+202E]ليلى (hr 1)");
      expect([await main.locator("img, b").count(), await overflow()], route).toEqual([0, 0]);
    }
  });

  it("polls only while it is visible, and says what is failing", async () => {
    const served = await servedSite();
    await served.site.run();
    await served.directory.stop();
    await served.site.run();
    const { page, server, sees, go, tolerate, setHidden } = await visit(served, "rules", {});
    await page.clock.install();
    await go("overview");
    await sees("directory fails: Cannot connect");
    await sees("directory/person:export Failed");

    tolerate("ERR_CONNECTION_REFUSED");
    server.close();
    await page.clock.runFor(5000);
    await sees(/cannot be reached\. This may be out of date\..*Topology/);

    await setHidden(true);
    await page.clock.runFor(60_000);
    expect(await page.evaluate("asked")).toBe(0);
    await setHidden(false);
    expect(await page.evaluate("asked")).toBe(1);
  });
});
