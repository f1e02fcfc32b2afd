import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const isPage = (path) => path.endsWith(".md");
const MANUAL = readdirSync("docs", { recursive: true })
  .filter(isPage)
  .map((name) => join("docs", name));
const PAGES = [...readdirSync(".").filter(isPage), ...MANUAL];

const proseOf = (page) => readFileSync(page, "utf8").replaceAll(/```.*?```/gs, "");

/** As GitHub makes them from the headings. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(page) {
  const links = proseOf(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g);
  return [...links].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

test("every link in the docs leads to a file and a heading that exist", () => {
  const isBroken = ({ target, anchor }) =>
    !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));

  expect(PAGES.flatMap(linksOf).filter(isBroken)).toEqual([]);
});

test("the README, or the index of its folder, lists every page of the manual", () => {
  const indexes = PAGES.filter((page) => page.endsWith("README.md"));
  const listed = indexes.flatMap(linksOf).map(({ target }) => target);

  expect(MANUAL.filter((page) => !listed.includes(page))).toEqual([]);
});
