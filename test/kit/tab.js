import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.js";

const require = createRequire(import.meta.url);
const AXE = readFileSync(require.resolve("axe-core/axe.min.js"), "utf8");

const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

const USUAL = { viewport: DESKTOP, reducedMotion: "reduce" };

/**
 * One browser, whose tabs share a window, since each new one costs much. A test that gives `options`
 * has a context of its own, as it must to be a phone or to set the clock.
 */
export function browserForSuite() {
  let browser;
  let shared;
  beforeAll(async () => {
    browser = await launchChromium();
    shared = await browser.newContext(USUAL);
    await shared.newPage();
  });
  afterAll(() => browser.close());

  async function open(address, origins, options) {
    const context = options ? await browser.newContext({ ...USUAL, ...options }) : shared;
    await context.clearCookies();
    return openTab(await context.newPage(), address, origins);
  }

  return {
    /** By the printed address, with every role. */
    async visit({ serve }, route = "", options = undefined) {
      const server = await serve();
      return { ...(await open(`${server.address}#/${route}`, [server.origin], options)), server };
    },
    async signIn({ serveTo }, login, options) {
      const { address, origin, issuer } = await serveTo(login);
      return open(address, [origin, issuer], options);
    },
  };
}

/**
 * The test fails if the page logs an error, throws, breaks its content security policy, or asks
 * anything of an origin that is not among these.
 */
async function openTab(page, address, origins) {
  page.setDefaultTimeout(30_000);
  const faults = watch(page, origins);
  const tolerated = [];
  onTestFinished(async () => {
    await page.close();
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
    setHidden: (hidden) => page.evaluate(setHidden, hidden),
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

/** In the page. From then on its requests are not sent, but counted in `asked`. */
function setHidden(value) {
  window.asked = 0;
  window.fetch = () => new Promise(() => window.asked++);
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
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
