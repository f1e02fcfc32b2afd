import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadTopology } from "../../functions/config/load.ts";
import { folderWith } from "../config/language.js";
import { BADGES, moduleSite } from "../kit/module-site.js";
import { deploy } from "../kit/rig/deploy.js";
import { asFunction } from "../kit/rig/site.js";
import { synthesize } from "../kit/rig/synthesize.js";

const BUCKET = "acme";

test("a stack runs the module, and its error fails one person", { timeout: 120_000 }, async () => {
  const files = moduleSite(`s3://${BUCKET}/`);
  const folder = await folderWith(files);
  const topologyFile = join(folder, "rejoin.yaml");
  const { digest } = await loadTopology(topologyFile);
  const stack = await deploy(synthesize(join(folder, "cdk.out"), { topologyFile }));
  onTestFinished(() => stack.stop());
  await rm(join(folder, "rules.ts"));
  for (const name of ["hr.csv", "badges.csv"]) await stack.aws.putObject(BUCKET, name, files[name]);

  const { output } = (await stack.execute({})).at(-1);

  expect(output).toMatchObject({ status: "attention" });
  expect(String(await stack.aws.getObject(BUCKET, "badges.csv"))).toBe(BADGES);
  expect(await asFunction(stack, "report", ({ topology }) => topology.digest)).toBe(digest);
  expect(stack.logs).not.toContain("no such site");
});
