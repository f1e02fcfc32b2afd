import { spawnSync } from "node:child_process";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkDn, dnKey, formatDn, parseDn } from "../../functions/model/dn.ts";
import { ObjectError, unlessFaulty } from "../../functions/model/errors.ts";
import { scratchFolder } from "../kit/site.js";
import { hasSlapd, PROGRAMS } from "../kit/slapd.js";
import { damaged, holds, inHex, samples, textOf, timeout } from "./cases.js";

const PUNCTUATION = ' ,+";<>\\#=';
const value = textOf(`${PUNCTUATION}\naAbB2céÉ李😀`, { minLength: 1, maxLength: 6 }).filter(
  (text) => text.trim() === text.replace(/^ +| +$/g, "") && text.trim() !== "",
);
const part = fc.record(
  { attribute: fc.constantFrom("cn", "ou", "uid"), value },
  { noNullPrototype: true },
);
const rdn = fc.uniqueArray(part, {
  minLength: 1,
  maxLength: 2,
  selector: ({ attribute }) => attribute,
});
const rdns = fc.array(rdn, { minLength: 1, maxLength: 3 });

const respelled = (dn) =>
  dn
    .map((parts) =>
      parts
        .map((one) => ` ${one.attribute.toUpperCase()} = ${inHex(one.value.toUpperCase())} `)
        .reverse()
        .join("+"),
    )
    .join(",");
const anyText = damaged(fc.oneof(rdns.map(formatDn), rdns.map(respelled)), `${PUNCTUATION}a0é`);
const sorted = (dn) =>
  dn.map((parts) =>
    parts.map(({ attribute, value }) => `${attribute.toLowerCase()}=${value}`).sort(),
  );

describe("any text", { timeout }, () => {
  it("is refused as a DN, or read as one that is written and read back the same", () =>
    holds(1000, fc.oneof(anyText, fc.string({ unit: "binary" })), (text) => {
      const dn = unlessFaulty(() => parseDn(text));
      if (!dn) return void expect(() => checkDn(text)).toThrow(ObjectError);
      checkDn(text);
      expect(parseDn(formatDn(dn))).toEqual(dn);
      expect(dnKey(formatDn(dn))).toBe(dnKey(text));
      expect(dnKey(dnKey(text))).toBe(dnKey(text));
    }));
});

describe.runIf(hasSlapd)("OpenLDAP's slapdn", { timeout }, () => {
  /** Its own spelling of each DN (-P), or the form in which it compares them (-N). */
  async function slapdn(flag, dns) {
    const folder = await scratchFolder();
    const [program, settings] = ["slapdn", "slapd.conf"].map((name) => join(folder, name));
    // A copy, since AppArmor may keep the installed one out of this folder.
    await copyFile(PROGRAMS.slapd, program);
    await writeFile(settings, "include /etc/ldap/schema/core.schema\n");
    const answers = [];
    while (answers.length < dns.length) {
      // It stops at a DN that it refuses. A value may hold a line end, so a mark follows each.
      const some = dns.slice(answers.length, answers.length + 2000);
      const words = ["-f", settings, flag, ...some.flatMap((dn) => [dn, "o=next"])];
      const { stdout, status } = spawnSync(program, words, { encoding: "utf8" });
      answers.push(
        ...stdout.split("\no=next\n").slice(0, -1),
        ...(status === 0 ? [] : [undefined]),
      );
    }
    return answers;
  }

  it("reads what we write as the same values, and we read what it writes", async () => {
    const dns = samples(1000, rdns);
    const answers = await slapdn("-P", dns.map(formatDn));
    expect(answers.map((answer) => answer && sorted(parseDn(answer)))).toEqual(dns.map(sorted));
  });

  it("takes the same DNs to be equal as we do", async () => {
    const dns = samples(500, rdns).flatMap((dn) => [formatDn(dn), respelled(dn)]);
    const firstAlike = (keys) => {
      const places = new Map(keys.map((key, index) => [key, dns[index]]));
      return keys.map((key) => places.get(key));
    };
    expect(firstAlike(dns.map(dnKey))).toEqual(firstAlike(await slapdn("-N", dns)));
  });

  it("finds the same values in a damaged DN that we accept", async () => {
    // It has a schema, which takes no unknown attribute, empty value or attribute twice in one RDN.
    const fitsSchema = (parts) =>
      parts.every(({ attribute, value }) => /^(cn|ou|uid)$/i.test(attribute) && value !== "") &&
      new Set(parts.map(({ attribute }) => attribute.toLowerCase())).size === parts.length;
    // It keeps a bare space after an escaped backslash, though the RFC lets no value end in one.
    const isAgreed = (text) => !/\\\\ +(?:[,+]|$)/.test(text);
    const texts = samples(2000, anyText)
      .filter(isAgreed)
      .filter((text) => text.trim() && unlessFaulty(() => parseDn(text))?.every(fitsSchema));
    const answers = await slapdn("-P", texts);
    expect(texts.length).toBeGreaterThan(200);
    expect(
      answers.map((answer, index) => [texts[index], answer && sorted(parseDn(answer))]),
    ).toEqual(texts.map((text) => [text, sorted(parseDn(text))]));
  });
});
