import { parseTopology } from "../../functions/config/load.ts";
import { Connections } from "../../functions/connectors/connections.ts";
import type { Connector } from "../../functions/connectors/contract.ts";
import { DOMAIN, hasSamba, startSamba } from "../../test/kit/samba.js";
import { clientOf } from "../../test/kit/server-process.js";
import { record, SUFFIX, startDirectory } from "../../test/kit/slapd.js";
import type { Arena, Contest } from "./contest.ts";

interface Server {
  readonly url: string;
  readonly bindDn: string;
  readonly password: string;
  readonly caFile?: string;
  destroy(): Promise<void>;
}

interface Product {
  readonly suffix: string;
  readonly objectClass: string;
  readonly login: string;
  readonly anchor: string;
}

const OPENLDAP = {
  suffix: SUFFIX,
  objectClass: "inetOrgPerson",
  login: "uid",
  anchor: "entryUUID",
};
const SAMBA = {
  suffix: DOMAIN,
  objectClass: "user",
  login: "samaccountname",
  anchor: "objectGUID",
};
/** Samba adds some dozens of accounts in a second. */
const MOST_FOR_SAMBA = 1000;
const NO_CONTEST: Arena = { heats: [], close: async () => {} };

export const contests: Contest[] = [
  {
    connector: "ldap (OpenLDAP)",
    prepare: async (count) => arenaOn(await startDirectory(), OPENLDAP, count),
  },
  {
    connector: "ldap (Samba)",
    prepare: async (count) =>
      hasSamba && count <= MOST_FOR_SAMBA ? arenaOn(await startSamba(), SAMBA, count) : NO_CONTEST,
  },
];

/** Each try at writing has an OU of its own. Both sides connect within their time. */
function arenaOn(server: Server, product: Product, count: number): Arena {
  const { objectClass, anchor } = product;
  const { url, bindDn, password, caFile } = server;
  const login = { url, bindDn, password, caFile };
  const client = clientOf(login, product.suffix);
  const names = Object.keys(person(product, "", 0));
  let round = 0;
  let base = "";
  let adds: { type: "add"; dn: string; set: Record<string, string[]> }[] = [];
  let ldif = "";

  async function reset(): Promise<void> {
    base = `ou=round${++round},${product.suffix}`;
    await client.write(record(base, { objectClass: "organizationalUnit" }));
    adds = Array.from({ length: count }, (_, number) => {
      const set = person(product, `r${round}u${number}`, number);
      return { type: "add", dn: `cn=${set.cn},${base}`, set };
    });
    ldif = adds.map(({ dn, set }) => record(dn, { objectClass, ...set })).join("");
  }

  const ours = (work: (connector: Connector) => Promise<number>) => () =>
    withConnector({ ...login, kind: "ldap" }, { base, objectClass }, names, work);
  const search = () => ["-LLL", "-E", "pr=500/noprompt", "-b", base, `objectClass=${objectClass}`];
  return {
    heats: [
      {
        direction: "out",
        tool: "ldapadd",
        reset,
        native: async () => linesIn(await client.write(ldif), /^adding new entry/gm),
        ours: ours(async (connector) => {
          const outcomes = await connector.write("person", adds);
          return outcomes.filter(({ status }) => status === "done").length;
        }),
      },
      {
        direction: "in",
        tool: "ldapsearch",
        native: async () =>
          linesIn(await client.run("ldapsearch", [...search(), anchor, ...names]), /^dn:/gm),
        ours: ours(async (connector) => {
          let read = 0;
          for await (const { entries } of connector.read()) read += entries.length;
          return read;
        }),
      },
    ],
    close: () => server.destroy(),
  };
}

async function withConnector(
  settings: object,
  place: object,
  names: readonly string[],
  work: (connector: Connector) => Promise<number>,
): Promise<number> {
  const flows = Object.fromEntries(names.map((name) => [name, name]));
  const objects = { person: { ...place, project: true, import: flows } };
  const text = JSON.stringify({ name: "bench", connectors: { ldap: { ...settings, objects } } });
  const [plan] = parseTopology(text, { folder: ".", env: {} }).connectors;
  if (!plan) throw new Error("The topology has no connector");
  const connections = new Connections();
  return work(await connections.connect(plan)).finally(() => connections.close());
}

function person({ login }: Product, name: string, number: number): Record<string, string[]> {
  return {
    [login]: [name],
    cn: [name],
    sn: [`Lee${number}`],
    givenname: [number % 10 === 0 ? "Zoë" : "Ann"],
    mail: [`${name}@example.test`],
    title: ["Engineer"],
    employeenumber: [`${number}`],
  };
}

function linesIn(output: string, pattern: RegExp): number {
  return output.match(pattern)?.length ?? 0;
}
