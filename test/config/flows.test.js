import { describe, expect, test } from "vitest";
import { fact } from "../../functions/model/facts.ts";
import { BASE, compiled, flowTo, staff } from "./staff.js";

const directory = (keys, source) => compiled(staff({ directory: keys }), source).spaces[1];
const exported = (value, keys) =>
  flowTo(directory({ export: { note: value }, ...keys }).outbound, "note");

describe("alternatives", () => {
  const SALES = { when: 'unit == "sales"', value: "seller" };

  test("the first that matches is used", () => {
    const flow = exported([
      SALES,
      { when: { filter: "(unit=s*)" }, from: "sn" },
      { from: "mail", default: "none" },
    ]);
    const results = ["sales", "support", "it"].map((unit) =>
      flow.evaluate({ unit: [unit], sn: ["Lee"] }),
    );
    expect(results).toEqual([["seller"], ["Lee"], ["none"]]);
    expect(flow).toMatchObject({
      applies: undefined,
      inputs: ["sn", "mail", "unit"],
      sources: ["sn", "mail"],
    });
  });

  test("with no match the flow does not apply", () => {
    const flow = exported([SALES]);
    expect([flow.applies({ unit: ["sales"] }), flow.applies({})]).toEqual([true, false]);
    expect(flow.evaluate({})).toEqual([]);
  });

  test("an option of one holds for all", () => {
    expect(exported([SALES, { from: "sn", unique: true }])).toMatchObject({
      unique: true,
      once: true,
    });
  });
});

describe("flow sets", () => {
  test("only the first set that matches is used, even for an attribute that it lacks", () => {
    const { outbound } = directory({
      export: [
        { when: 'unit == "it"', flows: { uid: "mail", title: { value: "IT" } } },
        { flows: { UID: "id", sn: "sn" } },
      ],
    });
    const given = (values) =>
      outbound.flows
        .filter((flow) => flow.applies?.(values) ?? true)
        .map((flow) => [flow.to, ...flow.evaluate(values)]);
    const person = { id: ["1"], mail: ["a@x"], sn: ["Lee"] };
    expect(given({ ...person, unit: ["it"] })).toEqual([
      ["uid", "a@x"],
      ["title", "IT"],
    ]);
    expect(given(person)).toEqual([
      ["uid", "1"],
      ["sn", "Lee"],
    ]);
    expect(flowTo(outbound, "uid").applies).toBeUndefined();
  });

  test("a condition is evaluated once for all the flows of an object", () => {
    const source = `let calls = 0;
      export function counted(unit: string) { calls++; return unit === "it"; }
      export function callsSoFar() { return calls; }`;
    const flows = { uid: "id", sn: "sn", mail: "mail", note: { expr: "callsSoFar()" } };
    const { outbound } = directory({ export: [{ when: "counted(unit)", flows }] }, source);
    const values = { unit: ["it"] };
    const results = outbound.flows.map((flow) => flow.applies(values) && flow.evaluate(values));
    expect(results.at(-1)).toEqual(["1"]);

    values.unit = ["sales"];
    expect(outbound.flows[0].applies(values)).toBe(false);
  });
});

describe("variables", () => {
  test("each sees those before it, and hides an attribute of its name", () => {
    const variables = {
      sn: { expr: "sn.upperAscii()" },
      Tag: [{ when: 'unit != ""', expr: 'unit + "/" + SN' }],
    };
    const flow = exported({ expr: '"<" + tag + ">"' }, { let: variables });
    expect(flow.inputs.toSorted()).toEqual(["sn", "unit"]);
    expect(flow.evaluate({ sn: ["Lee"], unit: ["it"] })).toEqual(["<it/LEE>"]);
    expect(flow.evaluate({ sn: ["Lee"], tag: ["not this"] })).toEqual(["<>"]);
  });

  test("only the side that uses one reads its attributes", () => {
    const space = directory({
      let: { town: "l", team: "unit" },
      import: { city: "town" },
      scope: { export: { filter: "(team=it)" } },
    });
    expect([...space.attributes.keys()].sort()).toEqual(["employeenumber", "l", "sn", "uid"]);
    expect(space.outbound.scope.holds({ unit: ["IT"] })).toBe(true);
  });
});

describe("joins and names", () => {
  test("a key may be computed, and each side may be filtered", () => {
    const rule = {
      mail: { expr: 'uid + "@x"' },
      filter: "(employeeType=staff)",
      when: 'unit != ""',
    };
    const { join, attributes } = directory({ join: [rule] });
    const [{ label, pairs, filters }] = join;
    expect(label).toBe('mail = uid + "@x"');
    expect(pairs[0].connector.evaluate({ uid: ["a"] })).toEqual(["a@x"]);
    expect(filters.object.holds({ employeetype: ["Staff"] })).toBe(true);
    expect(filters.identity.holds({})).toBe(false);
    expect(attributes.get("employeetype")).toBe("employeeType");
  });

  test("naming rules keep their order, and what they read is an input of the export", () => {
    const first = {
      when: 'mail == ""',
      rdn: "sn",
      parent: { expr: `"ou=" + unit + ",${BASE}"` },
      createParents: true,
    };
    const { provision, outbound } = directory({ provision: [first, { rdn: "UID" }] });
    expect(provision).toMatchObject({
      createsParents: true,
      naming: { rules: [{ rdn: "sn" }, { rdn: "uid", when: undefined }] },
    });
    expect(provision.naming.rules[0].parent.evaluate({ unit: ["R, D"] })).toEqual([
      `ou=R\\, D,${BASE}`,
    ]);
    expect(outbound.inputs).toEqual(["id", "sn", "mail", "unit"]);
  });
});

describe("references", () => {
  test.each([
    [{ from: "manager" }, undefined, undefined],
    [{ from: "manager" }, { manager: "note" }, "unmanaged"],
    [{ from: "manager", keepUnmanaged: false }, { manager: "note" }, undefined],
    [{ from: "manager", keepUnmanaged: true }, undefined, "unmanaged"],
    [{ from: "mail", merge: true }, undefined, "foreign"],
    [{ from: "mail" }, { mail: "note" }, undefined],
  ])("the export %j beside the import %j leaves %s", (value, imports, leaves) => {
    expect(exported(value, { import: imports }).leaves).toBe(leaves);
  });

  test("the type knows its keys, what it lends and the facts that are read from it", () => {
    const exports = {
      boss: { from: "manager", by: "Mail" },
      chain: { from: "manager", flatten: true },
      note: { expr: 'ref("manager", "SN")' },
    };
    const { types, spaces } = compiled(staff({ directory: { export: exports } }));
    const [borrowed, flattened] = [fact.borrowed("manager", "sn"), fact.flattened("manager")];
    expect(types.get("person")).toMatchObject({
      keys: ["mail"],
      lent: ["sn"],
      facts: [borrowed, flattened],
    });
    const chain = flowTo(spaces[1].outbound, "chain");
    const values = { manager: ["a"], [flattened]: ["b"] };
    expect([chain.evaluate(values), chain.reference.candidates(values)]).toEqual([["b"], ["b"]]);
    expect(flowTo(spaces[1].outbound, "boss").reference.by).toBe("mail");
  });

  test("candidates cover every alternative and mapping, whatever the conditions say", () => {
    const hr = {
      import: { manager: [{ when: 'Unit.substring(0, 9) == ""', from: "Boss" }, { value: [] }] },
      mappings: { away: { manager: "Deputy" } },
      rules: [{ on: "import", when: "false", apply: "away" }],
    };
    const { reference } = flowTo(compiled(staff({ hr })).spaces[0].inbound, "manager");
    expect(reference.candidates({ boss: ["1"], deputy: ["2", "1"] })).toEqual(["1", "2"]);
  });
});

describe("event rules", () => {
  test("each goes to its direction, and a mapping alone gives a flow that never applies", () => {
    const { inbound, outbound, attributes } = directory({
      mappings: { keep: { formerName: { expr: 'old("sn")' } } },
      rules: [
        { on: "export", when: 'replaced("sn")', apply: "keep", abort: ["SN"], last: true },
        { on: "import", when: 'event() == "delete"', abort: true },
      ],
    });
    expect(inbound).toMatchObject({
      rules: [{ abort: "all", apply: [], last: false }],
      inputs: [fact.event],
    });
    expect(outbound.rules).toMatchObject([
      { abort: ["sn"], apply: [{ to: "formername" }], last: true },
    ]);
    expect(outbound.rules[0].apply[0].evaluate({ [fact.old("sn")]: ["Li"] })).toEqual(["Li"]);
    expect(flowTo(outbound, "formername").applies({})).toBe(false);
    expect(attributes.get("formername")).toBe("formerName");
  });

  test("scripts read all but references, and only a call is told of the change", () => {
    const source = "export function tidy({ source }) { return { sn: source.first('unit') }; }";
    const { inbound, outbound } = directory(
      {
        export: { manager: "manager" },
        script: { import: "tidy", export: "tidy", reads: ["l"] },
        rules: [{ on: "export", call: "tidy" }],
      },
      source,
    );
    const standing = [fact.direction, fact.owner, fact.native, fact.names];
    expect(inbound.script.inputs.toSorted()).toEqual(
      [...standing, "employeenumber", "l", "sn", "uid"].sort(),
    );
    expect(outbound.script.inputs).toEqual(["id", "sn", "mail", "unit", ...standing]);
    expect(outbound.rules[0].call.inputs).toEqual(
      expect.arrayContaining([fact.event, fact.old("unit")]),
    );
    expect(outbound.script.run({ unit: ["it"] }, {})).toEqual({ sn: ["it"] });
  });

  test("a script cannot set a reference", () => {
    const source = "export function tidy() { return { manager: 'x' }; }";
    const { outbound } = directory(
      { export: { manager: "manager" }, script: { export: "tidy" } },
      source,
    );
    expect(() => outbound.script.run({}, {})).toThrow('cannot use "manager"');
  });
});
