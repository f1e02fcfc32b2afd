import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, onTestFinished } from "vitest";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

/**
 * One person's tab on the console. The test fails if the page logs an error, throws, breaks its
 * content security policy, or asks anything of an origin that is not among `origins`.
 */
export async function openTab(browser, address, { origins = [], ...options } = {}) {
  const context = await browser.newContext({
    viewport: DESKTOP,
    reducedMotion: "reduce",
    ...options,
  });
  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  const faults = watch(page, [new URL(address).origin, ...origins]);
  const tolerated = [];
  onTestFinished(async () => {
    await context.close();
    expect(faults.filter((fault) => !tolerated.some((text) => fault.includes(text)))).toEqual([]);
  });
  await page.goto(address);

  const main = page.locator("main");
  const dialog = page.locator("dialog");
  const button = (name, within = main) => within.getByRole("button", { name, exact: true });
  const settled = () => page.locator("main:has(h1):not(:has([aria-busy=true]))").waitFor();

  /** Waits until the text is there. */
  async function sees(text, within = main) {
    const shown = async () => (await within.allInnerTexts()).join(" ");
    await expect
      .poll(async () => (await shown()).replace(/\s+/g, " "), { timeout: 30_000 })
      .toMatch(text);
  }

  return {
    page,
    main,
    dialog,
    button,
    sees,
    settled,
    /** For a request that is meant to fail, which the browser logs. */
    tolerate: (text) => tolerated.push(text),
    press: (name, within) => button(name, within).click(),
    follow: (name, within = main) => within.getByRole("link", { name }).first().click(),
    item: (text) => main.locator("article", { hasText: text }),
    async go(route) {
      await page.evaluate(changeRoute, route);
      await settled();
    },
    /** Reads the consequence in the dialog, and agrees. */
    async confirm(name, consequence) {
      await sees(consequence, dialog);
      await button(name, dialog).click();
      await dialog.waitFor({ state: "detached" });
    },
    violations: () => violationsIn(page),
    overflow: () =>
      page.evaluate(
        () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
      ),
  };
}

function watch(page, origins) {
  const faults = [];
  // Chromium reports a breach of the policy as an error in its console.
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (!origins.includes(new URL(request.url()).origin)) faults.push(`Asked ${request.url()}`);
  });
  return faults;
}

/** In the page. It ends when the app has drawn the new route. */
function changeRoute(route) {
  if (location.hash === `#/${route}`) return;
  location.hash = `#/${route}`;
  return new Promise((resolve) =>
    addEventListener("hashchange", () => setTimeout(resolve), { once: true }),
  );
}

/** What axe finds in the page as it is. Only colours differ in the dark. */
async function violationsIn(page) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(AXE);
  const found = [];
  for (const [colorScheme, runOnly] of [
    ["dark", ["color-contrast", "link-in-text-block"]],
    ["light"],
  ]) {
    await page.emulateMedia({ colorScheme });
    found.push(...(await page.evaluate(runAxe, runOnly)).map((text) => `${colorScheme}: ${text}`));
  }
  return found;
}

async function runAxe(runOnly) {
  const { violations } = await window.axe.run({
    runOnly,
    resultTypes: ["violations"],
    preload: false,
  });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
