import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startHelpdesk } from "../../examples/own-connector/service.mjs";
import { loadTopology } from "../../functions/config/load.ts";
import { folderWith } from "../config/language.js";
import { BADGES, moduleSite } from "../kit/module-site.js";
import { WITH_PACKAGES } from "../kit/own-connector.js";
import { deploy } from "../kit/rig/deploy.js";
import { asFunction } from "../kit/rig/site.js";
import { synthesize } from "../kit/rig/synthesize.js";

const BUCKET = "acme";
const TOKEN = "x9Kq-72mZ-pw4T";

/** A source that imports packages, and the example's target. */
const OWN_CONNECTORS = `
  own:
    kind: module
    module: own.ts
    secrets: { token: "ssm://own" }
    objects:
      person:
        project: true
        import: { id: Id, name: Name, site: Office }
  helpdesk:
    kind: module
    module: helpdesk.ts
    settings: { url: "\${HELPDESK_URL}" }
    secrets: { token: "secretsmanager://helpdesk" }
    objects:
      person:
        provision: true
        deprovision: delete
        join: [{ id: staffId }]
        export: { staffId: id, name: name, login: { expr: name.login(), unique: true } }
`;

test("a stack runs a user's rules and connectors", { timeout: 180_000 }, async () => {
  const helpdesk = await startHelpdesk(TOKEN);
  onTestFinished(helpdesk.stop);
  const files = { ...moduleSite(`s3://${BUCKET}/`), ...WITH_PACKAGES };
  files["rejoin.yaml"] += OWN_CONNECTORS;
  const folder = await folderWith(files);
  await cp("examples/own-connector/helpdesk.ts", join(folder, "helpdesk.ts"));
  const topologyFile = join(folder, "rejoin.yaml");
  const variables = { HELPDESK_URL: helpdesk.url };
  const { digest } = await loadTopology(topologyFile, variables);
  const stack = await deploy(synthesize(join(folder, "cdk.out"), { topologyFile, variables }));
  onTestFinished(() => stack.stop());
  for (const name of ["rules.ts", "own.ts", "helpdesk.ts", "node_modules"]) {
    await rm(join(folder, name), { recursive: true });
  }
  for (const name of ["hr.csv", "badges.csv"]) await stack.aws.putObject(BUCKET, name, files[name]);
  await stack.aws.setParameter("own", "four");
  await stack.aws.setSecret("helpdesk", TOKEN);

  const { output } = (await stack.execute({})).at(-1);

  // An error in the rules fails one person.
  expect(output).toMatchObject({ status: "attention" });
  const badges = String(await stack.aws.getObject(BUCKET, "badges.csv"));
  expect(badges.split("\n").sort()).toEqual(`${BADGES}3,cy,4,Hello cy\n`.split("\n").sort());
  expect(
    helpdesk
      .matching({})
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["Cy!", "Zoë Müller"]);
  expect(await asFunction(stack, "report", ({ topology }) => topology.digest)).toBe(digest);
  expect(stack.logs).not.toContain("no such site");
  expect(stack.logs + stack.payloads).not.toContain(TOKEN);
});
