// What the contests of the flat files share.
import { createReadStream } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseTopology } from "../../functions/config/load.ts";
import { Connections } from "../../functions/connectors/connections.ts";
import type { Change } from "../../functions/model/change.ts";
import type { Contest, Heat } from "./contest.ts";

export const WIDTHS = { uid: 10, cn: 20, sn: 12, givenname: 8, mail: 24, title: 12, number: 8 };
export const NAMES = Object.keys(WIDTHS);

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
  return {
    connector: rival.settings.kind,
    async prepare(count) {
      const folder = await mkdtemp(join(tmpdir(), "rejoin-bench-"));
      const path = join(folder, "people");
      const connections = new Connections();
      const { source, target } = await connect(connections, rival, folder);
      const people = Array.from({ length: count }, (_, number) => person(number));
      const additions = people.map(addition);
      async function bareWrite() {
        await writeFile(path, rival.write(people), { flush: true });
        return count;
      }
      await bareWrite();
      const out: Heat[] = target
        ? [
            {
              direction: "out",
              tool: "a bare write",
              reset: () => rm(path, { force: true }),
              native: bareWrite,
              ours: async () =>
                (await target.write("person", additions)).filter(({ status }) => status === "done")
                  .length,
            },
          ]
        : [];
      async function ours() {
        let read = 0;
        for await (const { entries } of source.read()) read += entries.length;
        return read;
      }
      return {
        heats: [
          ...out,
          { direction: "in", tool: "a bare parse", native: () => rival.parse(path), ours },
        ],
        async close() {
          await connections.close();
          await rm(folder, { recursive: true });
        },
      };
    },
  };
}

export async function eachLine(path: string, use: (line: string) => void): Promise<void> {
  const lines = createInterface({ input: createReadStream(path) }).on("line", use);
  await new Promise((resolve) => lines.once("close", resolve));
}

/** Two topologies, since one may not both read and write a file. */
async function connect(connections: Connections, { settings, isOnlyRead }: Rival, folder: string) {
  const flows = Object.fromEntries(NAMES.map((name) => [name, name]));
  const reading = { anchor: "uid", project: true, import: flows };
  const writing = {
    anchor: "uid",
    join: [{ uid: "uid" }],
    provision: true,
    deprovision: "delete",
    export: flows,
  };
  const file = (path: string, person: object) => ({ ...settings, path, objects: { person } });
  function first(connectors: object) {
    const text = JSON.stringify({ name: "bench", connectors });
    const [plan] = parseTopology(text, { folder, env: {} }).connectors;
    if (!plan) throw new Error("The topology has no connector");
    return connections.connect(plan);
  }
  const source = await first({ source: file("people", reading) });
  if (isOnlyRead) return { source };
  return {
    source,
    target: await first({ target: file("people", writing), unread: file("unread", reading) }),
  };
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
