import { execFile } from "node:child_process";
import { copyFile, cp, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { installPackageIn } from "../kit/package.js";
import { inspect } from "./stack.js";

const APP = `
const app = new App({ outdir: process.argv[2] });
new Rejoin(new Stack(app, "Rejoin"), "Rejoin", { topologyFile: "rejoin.yaml" });
app.synth();`;
const AS_MODULE = 'import { App, Stack } from "aws-cdk-lib"; import { Rejoin } from "rejoin/cdk";';
const AS_COMMON_JS =
  'const { App, Stack } = require("aws-cdk-lib"); const { Rejoin } = require("rejoin/cdk");';

let folder;
let installed;
const run = (program, ...words) => promisify(execFile)(program, words, { cwd: folder });

async function typeCheck(...words) {
  const options = "--noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  const tsc = resolve("node_modules/.bin/tsc");
  return (await run(tsc, ...words, ...options).catch((error) => error)).stdout;
}

/** A user's project: the packed package, and their own CDK. */
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "rejoin-app-"));
  await writeFile(join(folder, "package.json"), "{}");
  await installPackageIn(folder);
  installed = await readdir(join(folder, "node_modules"));
  for (const name of ["aws-cdk-lib", "constructs", "@types", "vitest"]) {
    await symlink(resolve("node_modules", name), join(folder, "node_modules", name));
  }
  await copyFile("examples/aws/rejoin.yaml", join(folder, "rejoin.yaml"));
  return () => rm(folder, { recursive: true });
}, 180_000);

test("installing the package brings neither CDK nor a bundler", () => {
  expect(installed).toContain("rejoin");
  expect(installed.filter((name) => /cdk|constructs|esbuild|tsx/.test(name))).toEqual([]);
});

test.each([
  ["app.mjs", AS_MODULE],
  ["app.cjs", AS_COMMON_JS],
])("a user's %s synthesizes a stack whose handlers all load", async (file, imports) => {
  await writeFile(join(folder, file), imports + APP);
  await run(process.execPath, file, `${file}.out`);

  const { resources, folderOf } = inspect(join(folder, `${file}.out`));
  const handlers = resources("Lambda::Function").map(({ Properties: { Code, Handler } }) =>
    join(folderOf(Code), Handler.replace(".handler", ".mjs")),
  );
  const load =
    "for (const f of process.argv.slice(1)) console.log(typeof (await import(f)).handler)";
  const { stdout } = await run(process.execPath, "--input-type=module", "-e", load, ...handlers);
  expect(stdout).toBe("function\n".repeat(11));
});

test("its types accept the documented app, and catch a wrong prop", async () => {
  const example = await readFile("examples/aws/app.ts", "utf8");
  const wrong = 'new Rejoin(stack, "Wrong", { topologyFile: "rejoin.yaml", vpc: "vpc-1" });';
  await writeFile(join(folder, "app.ts"), example + wrong);

  const stdout = await typeCheck("app.ts");

  expect(await readFile("docs/aws.md", "utf8")).toContain(example);
  expect(stdout).toMatch(/^app.ts\(8,\d+\): .*'string' is not assignable to type 'IVpc.*\n$/);
});

describe("a user's own connector", () => {
  beforeAll(async () => {
    await cp(join(folder, "node_modules/rejoin/examples/own-connector"), join(folder, "own"), {
      recursive: true,
    });
    await writeFile(join(folder, "own/package.json"), '{ "type": "module" }');
  });

  test("passes the exported suite under node:test", async () => {
    const words = ["--test-reporter=tap", "own/helpdesk.test.mjs"];
    const { stdout } = await run(process.execPath, ...words);

    expect(stdout).toMatch(/^# pass 28\n# fail 0$/m);
  });

  test("can be tested with vitest too", async () => {
    const suite = await readFile(join(folder, "own/helpdesk.test.mjs"), "utf8");
    await writeFile(join(folder, "own/other.test.mjs"), suite.replace("node:test", "vitest"));
    const words = ["run", "other.test", "--reporter=json", "--testNamePattern=refuses"];

    const { stdout } = await run(resolve("node_modules/.bin/vitest"), ...words);

    expect(JSON.parse(stdout)).toMatchObject({ success: true, numPassedTests: 2 });
  });

  test("has types, which catch a setting that it did not ask for", async () => {
    const example = await readFile(join(folder, "own/helpdesk.ts"), "utf8");
    await writeFile(join(folder, "own/wrong.ts"), example.replace('["url"]', '["uri"]'));
    const checked = "--allowJs --checkJs own/helpdesk.ts own/wrong.ts own/suite.mjs".split(" ");
    const suite = await readFile(join(folder, "own/helpdesk.test.mjs"), "utf8");
    await writeFile(
      join(folder, "own/suite.mjs"),
      suite.replace(/import \{ startHelpdesk.*/, "/** @type {any} */ let startHelpdesk = null;"),
    );

    const faults = (await typeCheck(...checked)).match(/^\S+(?=\(\d+,\d+\): error)/gm);

    expect(new Set(faults)).toEqual(new Set(["own/wrong.ts"]));
  });
});
