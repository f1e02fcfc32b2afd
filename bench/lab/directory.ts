import { clientOf } from "../../test/kit/server-process.js";
import { SUFFIX, startDirectory } from "../../test/kit/slapd.js";
import type { Lab } from "./lab.ts";

export type Server = NonNullable<Parameters<typeof startDirectory>[0]>;
export type Directory = Awaited<ReturnType<typeof openDirectory>>;

export const SYNCREPL: Server = { sessionLog: 100_000 };
/** Without `sortvals`, OpenLDAP compares each new member with every other. */
export const FOR_GROUPS: Server = { ...SYNCREPL, global: ["sortvals member"] };

/** Address space, not disk. It is enough for some millions of people. */
const MAP_SIZE = `maxsize ${2 ** 34}`;

/** An OpenLDAP with the usual suffix and units. */
export async function openDirectory(lab: Lab, server: Server = SYNCREPL) {
  const database = [MAP_SIZE, ...(server.database ?? [])];
  const directory = await startDirectory({ ...server, database });
  lab.atEnd(directory.destroy);
  const { url, bindDn, password } = directory;
  const { run } = clientOf({ url, bindDn, password, caFile: undefined }, SUFFIX);
  const ldif = (filter: string, ...names: string[]): Promise<string> =>
    run("ldapsearch", ["-LLL", "-o", "ldif-wrap=no", "-b", SUFFIX, filter, ...names]);
  return {
    ...directory,
    server,
    ldif,
    count: async (filter: string) => linesIn(await ldif(filter, "1.1"), /^dn:/gm),
    memberships: async () => linesIn(await ldif("(member=*)", "member"), /^member: \S/gm),
  };
}

export function linesIn(output: string, pattern: RegExp): number {
  return output.match(pattern)?.length ?? 0;
}

/** The LDIF that changes one attribute of an entry. */
export function edit(
  dn: string,
  verb: "add" | "delete" | "replace",
  name: string,
  ...values: string[]
): string {
  const lines = values.map((value) => `${name}: ${value}\n`).join("");
  return `dn: ${dn}\nchangetype: modify\n${verb}: ${name}\n${lines}\n`;
}
