import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { loadTopology } from "../../functions/config/load.ts";
import { EXAMPLE, edited, exportOf, load, withNote } from "./example.js";

const ROSTER = `  roster:
    kind: csv
    path: roster.csv
    reverseJoin: transient
    objects:
      person:
        anchor: ID
        provision: true
        deprovision: disable
        disabled: { Active: FALSE, Badge: [] }
        export: { id: employeeId }
`;

describe("a compiled topology", () => {
  test("describes a source that projects and a directory that provisions", () => {
    const [hr, directory] = load().spaces;
    expect(hr).toMatchObject({
      id: "hr/person",
      namedBy: "anchor",
      anchor: "employeeid",
      wholeFile: true,
      project: true,
      provision: undefined,
      deprovision: "keep",
    });
    expect(directory).toMatchObject({
      namedBy: "dn",
      wholeFile: false,
      join: [{ label: "employeeId = employeeNumber" }],
      provision: { reverseJoin: "auxiliary", naming: { rules: [{ rdn: "uid" }] } },
      deprovision: "delete",
    });
  });

  test("ranks the listed connectors first and the rest in file order", () => {
    const { attributes } = load().types.get("person");
    expect(attributes.get("phone").precedence).toEqual(["directory", "hr"]);
    expect(attributes.get("sn").precedence).toEqual(["hr", "directory"]);
  });

  test("marks the flows that carry a reference, in and out", () => {
    const [hr, directory] = load().spaces;
    const references = [...hr.inbound.flows, ...directory.outbound.flows].filter(
      (flow) => flow.reference,
    );
    expect(references).toMatchObject([
      { to: "manager", inputs: ["managerid"], reference: { types: ["person"] } },
      { to: "manager", inputs: ["manager"], reference: { types: ["person"] } },
    ]);
  });

  test("sets a unique value and an exported anchor only once", () => {
    const topology = load(EXAMPLE + ROSTER);
    expect(exportOf(topology, "uid")).toMatchObject({ once: true, unique: true });
    expect(exportOf(topology, "sn")).toMatchObject({ once: false, unique: false });
    expect(topology.spaces[2].outbound.flows).toMatchObject([
      { to: "id", once: true, unique: false },
    ]);
  });

  test("knows each connector attribute by its first spelling", () => {
    const roster = load(EXAMPLE + ROSTER).spaces[2];
    expect([...roster.attributes]).toEqual([
      ["id", "ID"],
      ["active", "Active"],
      ["badge", "Badge"],
    ]);
    expect(roster.disabled).toEqual({ active: ["FALSE"], badge: [] });
    expect(roster.provision).toEqual({ reverseJoin: "transient", createsParents: false });
  });

  test("matches attribute names in any case", () => {
    const topology = load(withNote("GIVENNAME"));
    expect(exportOf(topology, "note").inputs).toEqual(["givenname"]);
    expect(topology.types.get("person").attributes.get("givenname").spelling).toBe("givenName");
  });

  test("orders the pairs of a join rule by metaverse attribute", () => {
    const text = edited(["- employeeId: employeeNumber", "- { sn: sn, givenName: gn }"]);
    expect(load(text).spaces[1].join[0].pairs).toMatchObject([
      { metaverse: "givenname", connector: { inputs: ["gn"] } },
      { metaverse: "sn", connector: { inputs: ["sn"] } },
    ]);
  });

  test("computes an account's parent from its identity", () => {
    const parent = `{ rdn: uid, parent: { expr: '"ou=" + sn + ",ou=people,dc=example,dc=test"' } }`;
    const { naming } = load(edited(["{ rdn: uid }", parent])).spaces[1].provision;
    expect(naming.rules[0].parent.evaluate({ sn: ["Lee"] })).toEqual([
      "ou=Lee,ou=people,dc=example,dc=test",
    ]);
  });

  test("allows a type to be declared before any connector has it", () => {
    const group = "  group: { attributes: { members: { ref: [person, group] } } }\nconnectors:";
    expect(load(edited(["connectors:", group])).types.get("group").spaces).toEqual([]);
  });

  test("is the same from JSON, and with YAML aliases", () => {
    const aliased = edited(
      ["sn: LastName", "sn: &last LastName"],
      ["phone: Phone", "phone: *last"],
    );
    expect(load(JSON.stringify(parse(EXAMPLE), null, "\t")).digest).toBe(load().digest);
    expect(load(aliased).digest).toBe(load(edited(["phone: Phone", "phone: LastName"])).digest);
  });
});

describe("values", () => {
  test("a copy hands back the very list that it was given", () => {
    const sn = ["Lee", "Li"];
    expect(exportOf(load(), "sn").evaluate({ sn })).toBe(sn);
    expect(exportOf(load(), "sn").evaluate({})).toEqual([]);
  });

  test("a default stands in only when there is no value", () => {
    const { evaluate } = exportOf(load(), "telephonenumber");
    expect(evaluate({})).toEqual(["+1 555 0100"]);
    expect(evaluate({ phone: ["7"] })).toEqual(["7"]);
  });

  test.each(["007", "1.10", "000001010000Z", "+15550100", "TRUE", "0x1F", "1e3", "2024-01-01"])(
    "the constant %s stays as typed",
    (typed) => {
      expect(exportOf(load(withNote(`{ value: ${typed} }`)), "note").evaluate({})).toEqual([typed]);
    },
  );

  test("a list of constants loses its repeats and empty texts, and is in NFC", () => {
    const topology = load(withNote('{ value: ["e\\u0301", "é", "", 01] }'));
    expect(exportOf(topology, "note").evaluate({})).toEqual(["é", "01"]);
  });
});

describe("settings", () => {
  const directory = (text, env) => load(text, env).connectors[1].settings;
  const placeholder = "$" + "{PASSWORD}";

  test("a numeric password stays text while a number stays a number", () => {
    const text = edited([placeholder, "0012300\n    timeout: 2.5\n    startTls: true"]);
    expect(directory(text)).toMatchObject({ password: "0012300", timeout: 2.5, startTls: true });
  });

  test.each([placeholder, "a: [b # c", "$&$$", "null", "007"])(
    "the environment's value %s is taken as it is",
    (PASSWORD) => expect(directory(EXAMPLE, { PASSWORD }).password).toBe(PASSWORD),
  );

  test("a doubled dollar sign keeps a placeholder literal", () => {
    const text = edited([placeholder, `a$${placeholder}$$b${placeholder}`]);
    expect(directory(text).password).toBe(`a${placeholder}$$bhunter2`);
  });
});

describe("a file on disk", () => {
  async function folder() {
    const path = await mkdtemp(join(tmpdir(), "rejoin-config-"));
    onTestFinished(() => rm(path, { recursive: true }));
    return path;
  }

  test("has its paths start at its own folder", async () => {
    const site = await folder();
    const text = edited(["kind: ldap", "kind: ldap\n    caFile: tls/ca.pem"]);
    await writeFile(join(site, "site.yaml"), `\uFEFF${text.replaceAll("\n", "\r\n")}`);
    const { connectors } = await loadTopology(join(site, "site.yaml"), { PASSWORD: "x" });
    expect(connectors[0].settings.path).toBe(join(site, "hr.csv"));
    expect(connectors[1].settings.caFile).toBe(join(site, "tls/ca.pem"));
  });

  test("is named in its faults, and when it is missing", async () => {
    const file = join(await folder(), "site.yaml");
    await expect(loadTopology(file)).rejects.toThrow(`Cannot read the topology file ${file}`);
    await writeFile(file, EXAMPLE);
    await expect(loadTopology(file, {})).rejects.toThrow(`${file}:25: the environment variable`);
  });
});
