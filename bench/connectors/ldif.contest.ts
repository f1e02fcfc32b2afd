import { createReadStream } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Attributes } from "../../functions/model/values.ts";
import type { Lab } from "../lab/lab.ts";
import { sameNames } from "../lab/topologies.ts";
import type { Contest, Heat } from "./contest.ts";
import { connect, readAll, writeAll } from "./ours.ts";

const BASE = "ou=people,dc=example,dc=com";
const NAMES = ["uid", "cn", "sn", "givenname", "mail", "title", "employeenumber"];
const PLAIN = /^(?![ :<])[ -~]*$/;

type Addition = { readonly type: "add"; readonly dn: string; readonly set: Attributes };

export const contests: Contest[] = [{ connector: "ldif", prepare }];

async function prepare(lab: Lab, count: number): Promise<Heat[]> {
  const folder = await lab.folder();
  const path = join(folder, "people.ldif");
  const connector = await connect(lab, connectors(), folder);
  const people = Array.from({ length: count }, (_, number) => person(number));
  return [
    {
      direction: "out",
      tool: "a bare write",
      reset: () => rm(path, { force: true }),
      native: () => bareWrite(path, people),
      ours: () => writeAll(connector, people),
    },
    {
      direction: "in",
      tool: "a bare parse",
      native: () => bareParse(path),
      ours: () => readAll(connector),
    },
  ];
}

function connectors() {
  const flows = sameNames(NAMES);
  const source = { anchor: "uid", project: true, import: flows };
  const target = {
    base: BASE,
    objectClass: "inetOrgPerson",
    join: [{ uid: "uid" }],
    provision: { rdn: "uid" },
    deprovision: "delete",
    export: flows,
  };
  return {
    file: { kind: "ldif", path: "people.ldif", objects: { person: target } },
    unread: { kind: "csv", path: "unread.csv", objects: { person: source } },
  };
}

function person(number: number): Addition {
  const given = number % 10 === 0 ? "Zoë" : "Ann";
  const set = {
    uid: [`u${number}`],
    cn: [`${given} Lee${number}`],
    sn: [`Lee${number}`],
    givenname: [given],
    mail: [`u${number}@example.com`],
    title: ["Engineer"],
    employeenumber: [`${number}`],
  };
  return { type: "add", dn: `uid=u${number},${BASE}`, set };
}

/** Encodes where it must, and reaches the disk. It checks nothing. */
async function bareWrite(path: string, people: readonly Addition[]): Promise<number> {
  const lineOf = (name: string, value: string) =>
    PLAIN.test(value)
      ? `${name}: ${value}\n`
      : `${name}:: ${Buffer.from(value).toString("base64")}\n`;
  let text = "version: 1\n\n";
  for (const { dn, set } of people) {
    text += `${lineOf("dn", dn)}objectClass: inetOrgPerson\n`;
    for (const name in set) for (const value of set[name] ?? []) text += lineOf(name, value);
    text += "\n";
  }
  await writeFile(path, text, { flush: true });
  return people.length;
}

/** Unfolds, decodes and makes an object of each entry. It checks nothing. */
async function bareParse(path: string): Promise<number> {
  let count = 0;
  let rest = "";
  for await (const chunk of createReadStream(path, "utf8")) {
    const records = `${rest}${chunk}`.split("\n\n");
    rest = records.pop() ?? "";
    count += records.map(bareEntry).filter((entry) => entry.dn).length;
  }
  return count;
}

function bareEntry(record: string): Record<string, string[]> {
  const entry: Record<string, string[]> = {};
  for (const line of record.replaceAll("\n ", "").split("\n")) {
    const colon = line.indexOf(":");
    const name = line.slice(0, colon).toLowerCase();
    const isEncoded = line[colon + 1] === ":";
    const value = line.slice(colon + (isEncoded ? 2 : 1)).trimStart();
    entry[name] ??= [];
    entry[name].push(isEncoded ? Buffer.from(value, "base64").toString() : value);
  }
  return entry;
}
