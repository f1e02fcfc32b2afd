import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { limitFor } from "../../functions/engine/brake/verdicts.ts";
import { match } from "../../functions/engine/joining/join.ts";
import { fold } from "../../functions/model/values.ts";

const keys = fc.subarray(["a", "b", "c", "d"], { maxLength: 2 });
const side = (name) =>
  fc
    .array(fc.tuple(keys, keys), { maxLength: 4 })
    .map((all) =>
      all.map((terms, index) => ({ side: name, id: `${name}${index}`, terms, linked: false })),
    );

describe("matching", () => {
  it("gives the same links from either side, and nobody two", () => {
    let linksSeen = 0;
    const agrees = (object, identity) => {
      const lookUp = (wanted, rule, term) => ({
        parties: { object, identity }[wanted].filter((party) => party.terms[rule].includes(term)),
        crowded: false,
      });
      const linksFrom = (subjects) =>
        subjects.flatMap((subject) => {
          const { partner } = match(subject, lookUp);
          return partner ? [[subject.id, partner.id].sort()] : [];
        });
      const forward = linksFrom(object).sort();
      expect(linksFrom(identity).sort()).toEqual(forward);
      expect(new Set(forward.flat()).size).toBe(forward.length * 2);
      linksSeen += forward.length;
    };
    fc.assert(fc.property(side("object"), side("identity"), agrees), { seed: 1, numRuns: 2000 });
    expect(linksSeen).toBeGreaterThan(100);
  });

  it.each([
    [" Ann.Lee@Example.COM ", "ann.lee@example.com"],
    ["Zoe\u0308", "ZO\u00cb"],
    ["Stra\u00dfe", "STRASSE"],
    ["ΟΔΥΣΣΕΥΣ", "οδυσσευς"],
  ])("takes %s and %s for one key", (one, other) => {
    expect(fold(one)).toBe(fold(other));
  });

  it.each([
    ["Zo\u00eb", "Zoe"],
    ["K\u0131r", "Kir"],
    ["007", "7"],
  ])("keeps %s and %s apart", (one, other) => {
    expect(fold(one)).not.toBe(fold(other));
  });
});

describe("the brake's limit", () => {
  it("is a tenth of the population, but at least 10 and at most 500", () => {
    expect([0, 109, 110, 4999, 1_000_000].map((population) => limitFor(population))).toEqual([
      10, 10, 11, 499, 500,
    ]);
  });
});
