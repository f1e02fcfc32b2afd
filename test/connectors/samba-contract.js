import { connectorContract } from "../kit/connector-contract.js";
import { onServer } from "./spaces.js";

/** The suite's names, and attributes of Active Directory that are like them. */
const NAMES = { uid: "cn", cn: "displayname", sn: "sn", title: "info", mail: "othermailbox" };
const BACK = Object.fromEntries(Object.entries(NAMES).map((pair) => pair.toReversed()));

/** Part of samba.test.js, since only one Samba can run on a machine. */
export function sambaContract({ open, user }) {
  connectorContract("ldap on Samba", async () => {
    const { root, write, settings, samba } = await open();
    const person = { base: root, objectClass: "user", attributes: Object.values(NAMES) };
    const { connector } = onServer(settings, { person }, { changes: "usn", pageSize: 10 });
    return {
      connector: inSuiteNames(connector),
      base: root,
      many: 21,
      plant: ({ uid, cn, ...more }) => write(user(uid, root, { displayName: cn, ...more })),
      descriptionOf: async (uid) =>
        (await samba.search("-b", root, `(cn=${uid})`, "description"))[0]?.description?.[0],
    };
  });
}

/** Changes names, and nothing else. */
function inSuiteNames(connector) {
  const there = (data) => renamed(data, NAMES, (dn) => dn.replace(/^uid=/, "CN="));
  const back = (data) => renamed(data, BACK, (dn) => dn.replace(/^CN=/, "uid="));
  return {
    ...connector,
    async *read() {
      for await (const page of connector.read()) yield back(page);
    },
    fetch: async (type, marks) => back(await connector.fetch(type, there(marks))),
    lookUp: async (type, probes) => back(await connector.lookUp(type, there(probes))),
    write: async (type, changes) => back(await connector.write(type, there(changes))),
    changes: {
      ...connector.changes,
      since: (mark, onPage) => connector.changes.since(mark, (page) => onPage(back(page))),
    },
  };
}

function renamed(data, names, renameDn) {
  if (Array.isArray(data)) return data.map((item) => renamed(item, names, renameDn));
  if (typeof data !== "object") return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [
      names[key] ?? key,
      key === "dn" || key === "newDn" ? value && renameDn(value) : renamed(value, names, renameDn),
    ]),
  );
}
