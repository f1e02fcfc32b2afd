import { execFile } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { folderWith } from "../config/language.js";
import { commandIn } from "../kit/command.js";
import { BADGES, moduleSite } from "../kit/module-site.js";
import { installPackageIn } from "../kit/package.js";

/** A user's project, with the packed package installed. */
async function projectWith(files) {
  const cwd = await folderWith({ ...files, "package.json": '{ "type": "module" }' });
  const run = (program, ...words) => promisify(execFile)(program, words, { cwd });
  await installPackageIn(cwd);
  const rejoin = commandIn(cwd, { program: [join(cwd, "node_modules/.bin/rejoin")] });
  return { run, rejoin, at: (path) => join(cwd, path) };
}

test("the installed package runs a module, and has its types", { timeout: 180_000 }, async () => {
  const { run, rejoin, at } = await projectWith(moduleSite());

  expect(await rejoin("run")).toMatchObject({
    status: 2,
    stderr: expect.not.stringContaining("Warning"),
  });
  expect(await readFile(at("badges.csv"), "utf8")).toBe(BADGES);
  const { items } = (await rejoin("inbox", "--json")).json();
  expect(items).toHaveLength(1);
  expect(JSON.stringify(items)).toContain("site() failed: no such site");

  await writeFile(
    at("lib/sites.ts"),
    'export const SITES: Record<string, string> = { 1: "Bergen", 9: "Riga" };',
  );
  expect(await rejoin("run")).toMatchObject({ status: 0 });
  expect(await readFile(at("badges.csv"), "utf8")).toMatch(/Bergen.*Riga/s);

  await writeFile(at("wrong.ts"), 'export const late: import("rejoin").Script = async () => ({});');
  const options = "--noEmit --strict --module nodenext --allowImportingTsExtensions".split(" ");
  const tsc = resolve("node_modules/.bin/tsc");
  const { stdout } = await run(tsc, "rules.ts", "wrong.ts", ...options).catch((error) => error);
  expect(stdout.match(/^\S+(?=\(\d+,\d+\): error)/gm)).toEqual(["wrong.ts"]);

  await rm(at("node_modules/rejoin/dist/on-demand"), { recursive: true });
  await writeFile(
    at("plain.yaml"),
    moduleSite()["rejoin.yaml"].replace(/.*(module:|expr:|script:|Site:).*\n/g, ""),
  );
  const plain = await rejoin("check", "--config", "plain.yaml");
  expect(plain, "a topology that needs no library loads none").toMatchObject({ status: 0 });
});
