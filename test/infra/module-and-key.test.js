import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadTopology, parseTopology } from "../../functions/config/load.ts";
import { shippedTopology } from "../../infra/shipped-topology.ts";
import { folderWith } from "../config/language.js";
import { synthesize } from "../kit/rig/synthesize.js";
import { inspect } from "./stack.js";

const MODULE = {
  "code/rules.ts": 'export { shout } from "../shared/shout.ts";',
  "shared/shout.ts": `export const shout = (text: string) => \`\${text}!\`;`,
};
const directory = (objects) => `
    kind: ldap
    url: ldaps://ldap.example.com
    bindDn: cn=rejoin,dc=test
    password: ssm://bind
    objects:
      person: { base: "dc=test", objectClass: person, ${objects} }`;
const topology = (top, imports, exports) => `name: acme
${top}
connectors:
  old: ${directory(`project: true, import: { cn: cn, ${imports} }`)}
  new: ${directory(`join: [{ cn: cn }], export: { ${exports} }`)}
`;
async function fileWith(text) {
  return join(await folderWith({ ...MODULE, "site/rejoin.yaml": text }), "site/rejoin.yaml");
}

describe("a module", () => {
  const withModule = (line) => topology(line, "sn: sn", "sn: { expr: shout(sn) }");

  test.each([
    ["plain", "module: ../code/rules.ts # ours", {}],
    ["quoted", "module: '../code/rules.ts'", {}],
    ["folded", "module: >-\n  ../code/rules.ts", {}],
    ["in a variable", `module: \${RULES}`, { RULES: "../code/rules.ts" }],
  ])(
    "whose path is %s travels inside the topology file, under one digest",
    async (_, line, env) => {
      const file = await fileWith(withModule(line));

      const text = shippedTopology(file, env).files.get("rejoin.yaml");

      const deployed = parseTopology(text, { folder: await folderWith({}), env });
      expect(deployed.digest).toBe((await loadTopology(file, env)).digest);
      expect(deployed.spaces[1].outbound.flows[0].evaluate({ sn: ["Lee"] })).toEqual(["Lee!"]);
    },
  );

  test("that is missing stops the synth, at its line", async () => {
    const file = await fileWith(withModule("module: rules.ts"));
    expect(() => shippedTopology(file, {})).toThrow(/rejoin.yaml:2: .* there is no file rules.ts/);
  });

  test("reaches the command too, in the file that --stack reads", async () => {
    const topologyFile = await fileWith(withModule("module: ../code/rules.ts"));
    const { template, folderOf } = synthesize(await folderWith({}), { topologyFile });

    const [S3Key] = /\w{64}\.yaml/.exec(JSON.stringify(template.Outputs));
    const read = parseTopology(readFileSync(folderOf({ S3Key }), "utf8"), { folder: ".", env: {} });

    expect(read.digest).toBe((await loadTopology(topologyFile)).digest);
  });
});

describe("the key for secrets", () => {
  const withKey = (key) =>
    topology(
      `secretKey: ${key}`,
      "password: { from: userPassword, secret: true }",
      "userPassword: { from: password, secret: true }",
    );

  test.each([
    ["typed", "hunter2-hunter2-hunter2", {}],
    ["in a variable", `\${KEY}`, { KEY: "hunter2-hunter2-hunter2" }],
  ])("is refused when it is %s, and not repeated", async (_, key, variables) => {
    const file = await fileWith(withKey(key));
    const ship = () => shippedTopology(file, variables);

    expect(ship).toThrow(/rejoin.yaml:2: a key cannot be deployed; .* "secretsmanager:\/\/NAME"/);
    expect(ship).not.toThrow(/hunter2/);
  });

  test("can be read by the functions that connect, and by no other", async () => {
    const outdir = await folderWith({});
    synthesize(outdir, { topologyFile: await fileWith(withKey("secretsmanager://rejoin/key")) });
    const { rightsOf, roleOf } = inspect(outdir);
    const mayRead = (name) => rightsOf(roleOf(name)).some((right) => right.includes("rejoin/key"));

    expect(["Poller", "Poll", "Stage", "Export", "Verify"].every(mayRead)).toBe(true);
    expect(["Begin", "SourceSync", "Report"].some(mayRead)).toBe(false);
  });
});
