import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFilter } from "../../functions/model/filter.ts";
import { matches, whyUnmatchable } from "../../functions/model/filter-match.ts";
import { fromBytes } from "../../functions/model/values.ts";

const AND = "1.2.840.113556.1.4.803";
const OR = "1.2.840.113556.1.4.804";
const ENTRY = {
  cn: ["Zoë  Weiß", "Annabel"],
  level: ["9"],
  manager: ["uid=Bo, ou=People,dc=test"],
  guid: [fromBytes(Buffer.from([0, 255]))],
  flags: ["514"],
  grouptype: ["-2147483646"],
};

test.each([
  ["(CN=ZOË WEISS)", true],
  ["(cn=zoe\u0308 weiß)", true],
  ["(cn~=annabel)", true],
  ["(cn=Zoe Weiss)", false],
  ["(manager=UID=bo,ou=people,dc=test)", true],
  ["(guid=\\00\\ff)", true],
  ["(guid=\\00\\fe)", false],
  ["(guid=*A*)", false],
  ["(cn=*)", true],
  ["(constructor=*)", false],
  ["(!(absent=x))", true],
  ["(&(cn=annabel)(|(level=1)(level=9)))", true],
  ["(&(cn=annabel)(level=1))", false],
  ["(level<=10)", true],
  ["(level>=10)", false],
  ["(level>=10a)", true],
  ["(cn<=B)", true],
  ["(cn=zoë *)", true],
  ["(cn=Ann *)", false],
  ["(cn=*WEISS)", true],
  ["(cn=anna*abel)", false],
  [`(flags:${AND}:=2)`, true],
  [`(flags:${AND}:=3)`, false],
  [`(flags:${OR}:=3)`, true],
  [`(groupType:${AND}:=2147483648)`, true],
  [`(cn:${OR}:=1)`, false],
])("%s is %s", (text, holds) => {
  const filter = parseFilter(text);
  expect(whyUnmatchable(filter)).toBeUndefined();
  expect(matches(filter, ENTRY)).toBe(holds);
});

test.each([
  "(ou:dn:=people)",
  "(&(cn=a)(!(memberOf:1.2.840.113556.1.4.1941:=cn=g)))",
  `(flags:${AND}:=two)`,
  `(:${AND}:=2)`,
])("%s is left to a server", (text) => {
  expect(whyUnmatchable(parseFilter(text))).toContain("the only extensible matches");
});

test("substrings match as the same regular expression does", () => {
  const word = (maxLength) => fc.string({ unit: fc.constantFrom("a", "b"), maxLength });
  fc.assert(
    fc.property(word(8), fc.array(word(2), { minLength: 2, maxLength: 4 }), (text, parts) => {
      const expected = new RegExp(`^${parts.join(".*")}$`).test(text);
      expect(matches(parseFilter(`(cn=${parts.join("*")})`), { cn: [text] })).toBe(expected);
    }),
    { numRuns: 1000 },
  );
});
