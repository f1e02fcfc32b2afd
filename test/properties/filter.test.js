import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { Connection } from "../../functions/connectors/ldap/connection.ts";
import { encodeFilter } from "../../functions/connectors/ldap/filter-encoding.ts";
import { factsOf } from "../../functions/connectors/ldap/search.ts";
import { RejoinError } from "../../functions/model/errors.ts";
import { parseFilter } from "../../functions/model/filter.ts";
import { matches, whyUnmatchable } from "../../functions/model/filter-match.ts";
import { openDirectory } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { damaged, holds, inHex, samples, textOf, timeout, unlessRefused } from "./cases.js";

const word = (maxLength) =>
  textOf("aAbéÉ李*()\\ ", { minLength: 1, maxLength }).filter((text) => text.trim() !== "");
const number = fc.integer({ min: -3, max: 12 }).map(String);
const dn = fc.constantFrom(
  "cn=a,o=b",
  "CN=A, O=B",
  "cn=a\\,o=b",
  "cn=a\\2Co=b",
  "cn=a+ou=b",
  "ou=b+cn=a",
);
const spelled = (values) =>
  fc
    .tuple(values, fc.boolean())
    .map(([text, isAllHex]) => (isAllHex ? inHex(text) : text.replace(/[*()\\]/g, inHex)));
const item = (...parts) => fc.tuple(...parts).map((texts) => `(${texts.join("")})`);
const oneOf = fc.constantFrom;

const piece = spelled(word(2));
const edge = fc.oneof(fc.constant(""), piece);
const pattern = fc
  .tuple(edge, fc.array(piece, { maxLength: 2 }), edge)
  .map((parts) => parts.flat().join("*"));

const { filter } = fc.letrec((tie) => ({
  filter: fc.oneof(
    { maxDepth: 3 },
    item(oneOf("title=", "TITLE="), spelled(word(2))),
    item(oneOf("title="), pattern),
    item(oneOf("title=*", "seeAlso=*", "mail=*", "mail=a")),
    item(oneOf("seeAlso="), spelled(dn)),
    item(oneOf("uidNumber"), oneOf("=", ">=", "<="), number),
    item(
      oneOf("uidNumber:1.2.840.113556.1.4.80"),
      oneOf("3:=", "4:="),
      fc.integer({ min: 1, max: 7 }),
    ),
    item(oneOf("!"), tie("filter")),
    item(
      oneOf("&", "|"),
      fc.array(tie("filter"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("")),
    ),
  ),
}));

const upTo = (maxLength, values) =>
  fc.uniqueArray(values, { maxLength, selector: (text) => text.toLowerCase().replaceAll(" ", "") });
const person = fc.record({
  title: upTo(3, word(4)),
  seealso: upTo(1, dn),
  uidnumber: upTo(1, number),
});

it("refuses any text as a filter, or reads one that can be sent and tested", { timeout }, () =>
  holds(
    1000,
    fc.oneof(damaged(filter, "()&|!*\\=:~<a0\0"), fc.string({ unit: "binary" })),
    (text) => {
      const read = unlessRefused(RejoinError, () => parseFilter(text));
      if (!read) return;
      expect(encodeFilter(read).content.length).toBeGreaterThan(0);
      if (!whyUnmatchable(read))
        expect(matches(read, { title: ["a"], uidnumber: ["1"] })).toBeTypeOf("boolean");
    },
  ),
);

describe.runIf(hasSlapd)("in a real OpenLDAP", { timeout }, () => {
  const uidsIn = (text) =>
    [...text.matchAll(/^(?:dn: )?uid=u(\d+)/gm)].map(([, n]) => Number(n)).sort((a, b) => a - b);

  /** One process for all: each line takes the place of %s, and each search ends in its result. */
  function byLdapsearch({ url }, filters) {
    const words = ["-x", "-H", url, "-b", PEOPLE, "-s", "one", "-f", "-", "(&%s)", "1.1"];
    const input = `${filters.join("\n")}\n`;
    const output = execFileSync("ldapsearch", words, {
      input,
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    return output
      .split(/^result: 0 Success$/m)
      .slice(0, -1)
      .map(uidsIn);
  }

  async function byOurEncoder({ url }, filters) {
    const socket = connect(new URL(url).port, "127.0.0.1");
    await once(socket, "connect");
    const connection = new Connection(socket, url, 30);
    onTestFinished(() => connection.close());
    const found = [];
    for (const text of filters) {
      const search = { dn: PEOPLE, scope: "one", filter: parseFilter(text), attributes: ["1.1"] };
      const { entries } = await connection.send({ type: "search", ...search });
      found.push(uidsIn(entries.map((bytes) => factsOf(bytes).dn).join("\n")));
    }
    return found;
  }

  it("a filter finds the same entries through ldapsearch, our encoder and our matcher", async () => {
    const people = samples(40, person).slice(-40);
    const objectClass = ["inetOrgPerson", "extensibleObject"];
    const directory = await openDirectory(
      people.map((one, n) => account(`u${n}`, { objectClass, ...one })).join(""),
    );
    const filters = samples(500, filter);
    const byOurMatcher = filters
      .map(parseFilter)
      .map((read) => people.flatMap((one, n) => (matches(read, one) ? n : [])));

    const theirs = byLdapsearch(directory, filters);
    const differing = (ours) =>
      filters.filter((_, index) => `${ours[index]}` !== `${theirs[index]}`).slice(0, 5);
    expect(differing(await byOurEncoder(directory, filters))).toEqual([]);
    expect(differing(byOurMatcher)).toEqual([]);
    expect(theirs.filter(({ length }) => length > 0 && length < 40).length).toBeGreaterThan(
      filters.length / 3,
    );
  });
});
