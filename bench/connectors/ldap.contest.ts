import type { Connector } from "../../functions/connectors/contract.ts";
import { DOMAIN, hasSamba, startSamba } from "../../test/kit/samba.js";
import { clientOf } from "../../test/kit/server-process.js";
import { record, SUFFIX, startDirectory } from "../../test/kit/slapd.js";
import { linesIn } from "../lab/directory.ts";
import { inLab, type Lab } from "../lab/lab.ts";
import { sameNames } from "../lab/topologies.ts";
import type { Contest, Heat } from "./contest.ts";
import { connect, readAll, writeAll } from "./ours.ts";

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

export const contests: Contest[] = [
  {
    connector: "ldap (OpenLDAP)",
    prepare: async (lab, count) => heatsOn(lab, await startDirectory(), OPENLDAP, count),
  },
  {
    connector: "ldap (Samba)",
    prepare: async (lab, count) =>
      hasSamba && count <= MOST_FOR_SAMBA ? heatsOn(lab, await startSamba(), SAMBA, count) : [],
  },
];

/** Each try at writing has an OU of its own. Both sides connect within their time. */
function heatsOn(lab: Lab, server: Server, product: Product, count: number): Heat[] {
  lab.atEnd(() => server.destroy());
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

  const ours = (work: (connector: Connector) => Promise<number>) => () => {
    const objects = { person: { base, objectClass, project: true, import: sameNames(names) } };
    return inLab(async (own) =>
      work(await connect(own, { ldap: { ...login, kind: "ldap", objects } })),
    );
  };
  const search = () => ["-LLL", "-E", "pr=500/noprompt", "-b", base, `objectClass=${objectClass}`];
  return [
    {
      direction: "out",
      tool: "ldapadd",
      reset,
      native: async () => linesIn(await client.write(ldif), /^adding new entry/gm),
      ours: ours((connector) => writeAll(connector, adds)),
    },
    {
      direction: "in",
      tool: "ldapsearch",
      native: async () =>
        linesIn(await client.run("ldapsearch", [...search(), anchor, ...names]), /^dn:/gm),
      ours: ours(readAll),
    },
  ];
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
