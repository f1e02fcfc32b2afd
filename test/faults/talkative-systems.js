import { once } from "node:events";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { element, elementsOf } from "../../functions/connectors/ldap/ber.ts";
import { employee } from "../kit/company.js";
import { reply, startFront } from "../kit/scim/front.js";
import { openDirectory, openSite } from "../kit/site.js";
import { account, PEOPLE, record, SUFFIX } from "../kit/slapd.js";
import { modify } from "../kit/story.js";
import { PERSONAL, SECRET } from "./planted.js";

const SERVICE_ACCOUNT = `cn=rejoin,${SUFFIX}`;
const flow = (from) => ({ from, secret: true });
const variable = (name) => `\${${name}}`;

export const idOf = (number) => `${PERSONAL}-${number}`;

function person(number, more) {
  return employee(idOf(number), `A${PERSONAL}`, `${PERSONAL}x${number}`, {
    Email: `${idOf(number)}@example.test`,
    Title: `${PERSONAL} clerk`,
    Start: "2001-01-01",
    ...more,
  });
}

/** Three good rows, and one for each way in which a row can be bad, or be refused. */
export const ROWS = [
  ...[1, 2, 3].map((number) => person(number)),
  person(10, { EmployeeID: "" }),
  person(11),
  person(11, { Title: `${PERSONAL} twin` }),
  person(12, { Start: `${PERSONAL} day` }),
  person(13, { Email: `${PERSONAL}é@example.test` }),
  person(14, { Title: `${PERSONAL} day` }),
];

/** It quotes all that it is given, as many a client library does. */
const MODULE = `
import { defineConnector, Refusal } from "rejoin";
export default defineConnector({
  secrets: ["token"],
  connect: ({ secrets }) => secrets.token,
  objects: {
    person: {
      anchor: "id",
      list: () => [],
      update() {},
      create({ client }, values) {
        if (values.id.endsWith("-1")) throw new Refusal("No " + values.id + " for " + client);
        throw new Error("PUT /" + encodeURIComponent(values.title) + " " + JSON.stringify(values));
      },
    },
  },
});
`;

const directoryAt = (name, person) => ({
  kind: "ldap",
  url: variable(`${name}_URL`),
  bindDn: SERVICE_ACCOUNT,
  password: variable(`${name}_PASSWORD`),
  objects: {
    person: {
      base: PEOPLE,
      objectClass: "inetOrgPerson",
      join: [{ id: "employeeNumber" }],
      ...person,
    },
  },
});

const target = (key, flows) => ({
  join: [{ id: key }],
  provision: true,
  deprovision: "keep",
  export: { [key]: { from: "id", once: true }, ...flows },
});

const TOPOLOGY = {
  name: "leaks",
  secretKey: variable("SECRET_KEY"),
  announce: { webhook: variable("WEBHOOK") },
  connectors: {
    hr: {
      kind: "csv",
      path: variable("HR_FILE"),
      objects: {
        person: {
          anchor: "EmployeeID",
          project: true,
          scope: { import: { from: "Start" } },
          import: { id: "EmployeeID", sn: "LastName", mail: "Email", title: "Title" },
        },
      },
    },
    old: directoryAt("OLD", { import: { password: flow("userPassword"), room: "roomNumber" } }),
    new: directoryAt("NEW", {
      provision: { rdn: "uid" },
      deprovision: "delete",
      export: {
        ...{ uid: "id", cn: "sn", sn: "sn", mail: "mail", title: "title" },
        ...{ employeeNumber: "id", userPassword: flow("password") },
        description: { expr: 'title.endsWith("day") ? title.addDays(1) : ""' },
      },
    }),
    payroll: {
      kind: "sql",
      url: variable("DATABASE_URL"),
      objects: {
        person: {
          query: "select id, grade::integer as grade from pay",
          anchor: "id",
          import: { grade: "grade" },
          join: [{ id: "id" }],
        },
      },
    },
    app: {
      kind: "scim",
      url: variable("APP_URL"),
      token: variable("APP_TOKEN"),
      objects: { person: target("userName", { title: "title" }) },
    },
    desk: {
      kind: "module",
      module: "./desk.js",
      secrets: { token: variable("DESK_TOKEN") },
      objects: { person: target("id", { title: "title" }) },
    },
  },
};

/** The systems of `TOPOLOGY`, with the `addresses` and `secrets` that its variables stand for. */
export async function talkativeSystems(database) {
  const [old, fresh, app] = await Promise.all([directory(), directory(), quotingService()]);
  const holder = (uid, number) =>
    account(`${PERSONAL}${uid}`, {
      employeeNumber: idOf(number),
      userPassword: `${SECRET}-${uid}`,
    });
  await old.write(holder("a", 1) + holder("b", 2) + holder("twin1", 3) + holder("twin2", 3));
  await old.write(holder("twin3", 13) + holder("twin4", 13));
  await database.run(`
    alter user rejoin password '${SECRET}-database';
    drop table if exists pay;
    create table pay (id text primary key, grade text);
    insert into pay values ('${idOf(1)}', '7')`);
  const site = await openSite(TOPOLOGY);
  await site.write("rejoin.yaml", JSON.stringify(TOPOLOGY));
  await site.write("desk.js", MODULE);
  return {
    site,
    fresh,
    app,
    addresses: { OLD_URL: old.url, NEW_URL: fresh.url, APP_URL: `${app.origin}/scim` },
    secrets: {
      SECRET_KEY: `${SECRET}-key-of-some-length`,
      WEBHOOK: `${app.origin}/hook/${SECRET}`,
      OLD_PASSWORD: `${SECRET}-bind`,
      NEW_PASSWORD: `${SECRET}-bind`,
      DATABASE_URL: database.url.replace("@", `:${SECRET}-database@`),
      APP_TOKEN: `${SECRET}-app`,
      DESK_TOKEN: `${SECRET}-desk`,
    },
    /** A password changes, and PostgreSQL begins to quote a value when it is read. */
    async changeAndSpoil() {
      const changes = { userPassword: `${SECRET}-changed`, roomNumber: `${PERSONAL}-room` };
      await old.write(modify(`uid=${PERSONAL}a,${PEOPLE}`, changes));
      await database.run(`update pay set grade = '${PERSONAL} grade'`);
    },
  };
}

/** Each of these would quote a value or a secret, if it were passed on as it came. */
export function expectEveryFailureIn(log) {
  for (const cause of ["invalid input syntax", "person.create() failed", "status 400"]) {
    expect(log).toContain(cause);
  }
}

async function directory() {
  const database = [`access to * by dn.exact="${SERVICE_ACCOUNT}" write by anonymous auth`];
  const login = { objectClass: "person", sn: "rejoin", userPassword: `${SECRET}-bind` };
  return openDirectory(record(SERVICE_ACCOUNT, login), { database, sessionLog: 100 });
}

/** An empty SCIM service and a webhook. They answer each write with `status`, and quote all of it. */
async function quotingService() {
  const service = await startFront(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    if (url.startsWith("/hook")) service.announcements.push(body);
    if (method === "GET") reply(response, 200, { totalResults: 0, Resources: [] });
    else reply(response, service.status, { detail: `${headers.authorization} ${url} ${body}` });
  });
  onTestFinished(service.close);
  return Object.assign(service, { status: 400, announcements: [] });
}

/** An LDAP server that refuses every bind, and quotes the request. */
export async function quotingDirectory() {
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (request) => {
      const [id] = elementsOf(elementsOf(request)[0].content);
      const quote = Buffer.from(request.toString("latin1").replace(/[^ -~]/g, " "));
      const result = [element(0x0a, Buffer.of(49)), element(4, Buffer.of()), element(4, quote)];
      const parts = [element(id.tag, id.content), element(0x61, Buffer.concat(result))];
      socket.end(element(0x30, Buffer.concat(parts)));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return `ldap://127.0.0.1:${server.address().port}`;
}
