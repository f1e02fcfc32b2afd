import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, Stack } from "aws-cdk-lib";
import { inject } from "vitest";
import { parse, stringify } from "yaml";
import { moduleOf } from "../../infra/bundle.ts";
import { Rejoin } from "../../infra/rejoin.ts";
import { readAssembly } from "../kit/rig/synthesize.js";
import { resourcesOf } from "../kit/rig/template.js";

/**
 * Synthesizes the example, under CDK's own validation. `edit` changes its connectors, `props` gives
 * the construct's, `extend` adds to the app, and `files` lie beside the topology file.
 */
export function exampleStack({ edit, props, extend, files = {} } = {}) {
  const folder = mkdtempSync(join(inject("scratch"), "app-"));
  const file = parse(readFileSync("examples/aws/rejoin.yaml", "utf8"));
  edit?.(file.connectors, file);
  const topologyFile = join(folder, "rejoin.yaml");
  writeFileSync(topologyFile, stringify(file));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);

  const outdir = join(folder, "cdk.out");
  const app = new App({ outdir, context: { "@aws-cdk/core:validateAgainstDefaultRules": true } });
  const stack = new Stack(app, "Rejoin");
  const rejoin = new Rejoin(stack, "Rejoin", { topologyFile, ...props?.(stack) });
  extend?.({ app, stack, rejoin, topologyFile });
  const { messages } = app.synth().getStackByName("Rejoin");
  return { ...inspect(outdir), messages };
}

/** Ways to look into a synthesized stack. */
export function inspect(outdir) {
  const assembly = readAssembly(outdir);
  const resources = (type) => resourcesOf(assembly.template, `AWS::${type}`);
  const functionNamed = (name) =>
    resources("Lambda::Function").find(
      ({ Properties }) => Properties.Handler === `${moduleOf(name)}.handler`,
    );
  const statementsOf = (roleArn) =>
    resources("IAM::Policy")
      .filter(({ Properties }) => Properties.Roles.includes(roleArn.split("/")[1]))
      .flatMap(({ Properties }) => Properties.PolicyDocument.Statement);
  /** All that a role is allowed, as `action resource`. */
  const rightsOf = (roleArn) =>
    statementsOf(roleArn)
      .filter(({ Effect }) => Effect === "Allow")
      .flatMap(({ Action, Resource }) =>
        [Action].flat().flatMap((action) => [Resource].flat().map((arn) => `${action} ${arn}`)),
      )
      .sort();
  const roleOf = (name) => functionNamed(name).Properties.Role;
  return { ...assembly, outdir, resources, functionNamed, roleOf, statementsOf, rightsOf };
}
