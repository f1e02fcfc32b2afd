import { expect, test } from "vitest";
import { valuesIn, withoutValues } from "../../functions/model/redaction.ts";

test.each([
  ['bad name "Ann Lee" (ann lee)', ["Ann", "Ann Lee"], 'bad name "…" (…)'],
  ["PUT /Zo%C3%AB%20Li?q=Zo%C3%AB+Li", ["Zoë Li"], "PUT /…?q=…"],
  ['{"title":"The \\"Boss\\" (a+b)"}', ['The "Boss" (a+b)'], '{"title":"…"}'],
  ["no answer from Li in Lille", ["NO", "Li"], "no answer from … in Lille"],
  ["127.0.0.1 answered 503 for 1004", ["127", "503", "1004"], "127.0.0.1 answered 503 for …"],
])("%s keeps its cause and loses %j", (message, values, logged) => {
  expect(withoutValues(message, values)).toBe(logged);
});

test("a change's values include its names, old and new, and the members that it edits", () => {
  const rename = { type: "rename", anchor: "a1", dn: "cn=Lee\\, Ann,o=x", newDn: "no DN" };
  expect(valuesIn(rename)).toEqual(["a1", rename.dn, "Lee, Ann", "no DN"]);
  const edits = { member: { add: ["bo"], remove: ["cy"] } };
  const modify = { type: "modify", anchor: "g1", set: { cn: ["All"] }, edits };
  expect(valuesIn(modify)).toEqual(["g1", "All", "bo", "cy"]);
});
