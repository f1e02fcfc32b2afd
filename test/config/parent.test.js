import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDn } from "../../functions/model/dn.ts";
import { edited, load } from "./example.js";

function parent(expr) {
  const text = edited(["rdn: uid", `rdn: uid, parent: { expr: '${expr}' }`]);
  return load(text).spaces[1].provision.naming.rules[0].parent;
}

test.each([
  ['"ou=" + sn + ",dc=x"', "ou=R\\, D,dc=x"],
  ['"ou=Team " + sn.trim() + " " + sn + ",dc=x"', "ou=Team R\\, D R\\, D,dc=x"],
  ['sn == "R, D" ? "ou=" + sn + ",dc=x" : "dc=x"', "ou=R\\, D,dc=x"],
  ['"ou=" + (sn == "" ? sn : "a,ou=b") + ",dc=x"', "ou=a,ou=b,dc=x"],
  ['("ou=" + sn + ",dc=x").lowerAscii()', "ou=r\\, d,dc=x"],
  ['cel.bind(s, sn, "ou=" + s + ",dc=x")', "ou=R\\, D,dc=x"],
  ['values("sn").map(s, "ou=" + s + ",").join() + "dc=x"', "ou=R\\, D,dc=x"],
  ['"ou=a," + phone', "ou=a,ou=b,dc=x"],
  ["phone", "ou=b,dc=x"],
])("the parent %s is %s", (expr, dn) => {
  expect(parent(expr).evaluate({ sn: ["R, D"], phone: ["ou=b,dc=x"] })).toEqual([dn]);
});

test("no text can add a step to a computed parent", () => {
  const { evaluate } = parent('"ou=" + sn + ",dc=x"');
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), (value) => {
      const [dn] = evaluate({ sn: [value] });
      expect(parseDn(dn)).toEqual([
        [{ attribute: "ou", value }],
        [{ attribute: "dc", value: "x" }],
      ]);
    }),
  );
});
