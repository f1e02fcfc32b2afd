// What the contests of the flat files share.
import { createReadStream } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Change } from "../../functions/model/change.ts";
import type { Lab } from "../lab/lab.ts";
import { sameNames } from "../lab/topologies.ts";
import type { Contest, Heat } from "./contest.ts";
import { connect, readAll, writeAll } from "./ours.ts";

export const WIDTHS = { uid: 10, cn: 20, sn: 12, givenname: 8, mail: 24, title: 12, number: 8 };
export const NAMES = Object.keys(WIDTHS);

const READING = { anchor: "uid", project: true, import: sameNames(NAMES) };
const WRITING = {
  anchor: "uid",
  join: [{ uid: "uid" }],
  provision: true,
  deprovision: "delete",
  export: sameNames(NAMES),
};

export type Person = Record<string, string>;

interface Rival {
  readonly settings: { readonly kind: string } & Record<string, unknown>;
  readonly isOnlyRead?: boolean;
  /** The whole file. It checks nothing. */
  write(people: readonly Person[]): string | Buffer;
  /** Makes an object of each record, and counts them. It checks nothing. */
  parse(path: string): Promise<number>;
}

export function fileContest(rival: Rival): Contest {
  return { connector: rival.settings.kind, prepare: (lab, count) => heatsOf(lab, rival, count) };
}

async function heatsOf(lab: Lab, rival: Rival, count: number): Promise<Heat[]> {
  const folder = await lab.folder();
  const path = join(folder, "people");
  const file = (name: string, person: object) => ({
    ...rival.settings,
    path: name,
    objects: { person },
  });
  const people = Array.from({ length: count }, (_, number) => person(number));
  async function bareWrite() {
    await writeFile(path, rival.write(people), { flush: true });
    return count;
  }
  await bareWrite();

  // Two topologies, since one may not both read and write a file.
  const source = await connect(lab, { source: file("people", READING) }, folder);
  const reading: Heat = {
    direction: "in",
    tool: "a bare parse",
    native: () => rival.parse(path),
    ours: () => readAll(source),
  };
  if (rival.isOnlyRead) return [reading];
  const both = { target: file("people", WRITING), unread: file("unread", READING) };
  const target = await connect(lab, both, folder);
  const additions = people.map(addition);
  const writing: Heat = {
    direction: "out",
    tool: "a bare write",
    reset: () => rm(path, { force: true }),
    native: bareWrite,
    ours: () => writeAll(target, additions),
  };
  return [writing, reading];
}

export async function eachLine(path: string, use: (line: string) => void): Promise<void> {
  const lines = createInterface({ input: createReadStream(path) }).on("line", use);
  await new Promise((resolve) => lines.once("close", resolve));
}

function person(number: number): Person {
  const givenname = number % 10 === 0 ? "Zoë" : "Ann";
  const [uid, sn] = [`u${number}`, `Lee${number}`];
  const title = number % 5 === 0 ? "Lead, Sales" : "Engineer";
  return {
    uid,
    cn: `${givenname} ${sn}`,
    sn,
    givenname,
    mail: `${uid}@example.com`,
    title,
    number: `${number}`,
  };
}

function addition(values: Person): Change {
  const set = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, [value]]));
  return { type: "add", set };
}
