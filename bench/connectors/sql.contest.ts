import { spawn } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseTopology } from "../../functions/config/load.ts";
import { Connections } from "../../functions/connectors/connections.ts";
import type { Connector } from "../../functions/connectors/contract.ts";
import { startMariaDb } from "../../test/kit/sql/mariadb.js";
import { startPostgres } from "../../test/kit/sql/postgres.js";
import type { Arena, Contest } from "./contest.ts";

/** Within a run, Export hands a connector so many changes at a time. */
const BATCH_SIZE = 5000;
const NAMES = ["id", "login", "first_name", "last_name", "mail", "title", "hired"];
const TABLE = `create table people (id bigint primary key, login varchar(40) not null unique,
  first_name varchar(80), last_name varchar(80), mail varchar(200), title varchar(80), hired date)`;
const END = "end of answer\n";

interface Product {
  readonly name: string;
  start: typeof startPostgres;
  /** The maker's client. It stays signed in, as the connector does. */
  client(url: URL): string[];
  readonly tools: { readonly in: string; readonly out: string };
  /** Its answer holds the number of rows. */
  load(file: string): string;
  readonly unload: string;
}

const PRODUCTS: Product[] = [
  {
    name: "PostgreSQL",
    start: startPostgres,
    client: (url) => ["psql", "--no-psqlrc", "-At", `${url}?sslmode=disable`],
    tools: { out: "COPY FROM", in: "COPY TO" },
    load: (file) => `\\copy people from '${file}'`,
    unload: "copy people to stdout;",
  },
  {
    name: "MariaDB",
    start: startMariaDb,
    client: ({ hostname, port, username, pathname }) => [
      ...["mariadb", "--no-defaults", "--skip-ssl", "--unbuffered", "--quick", "--local-infile"],
      ...["-N", "-h", hostname, "-P", port, "-u", username, pathname.slice(1)],
    ],
    tools: { out: "LOAD DATA", in: "mariadb --quick" },
    load: (file) => `load data local infile '${file}' into table people; select row_count();`,
    unload: "select * from people;",
  },
];

export const contests: Contest[] = PRODUCTS.map((product) => ({
  connector: `sql, ${product.name}`,
  prepare: (count) => prepare(product, count),
}));

async function prepare(product: Product, count: number): Promise<Arena> {
  const server = await product.start();
  await server.run(TABLE);
  const folder = await mkdtemp(join(tmpdir(), "rejoin-bench-"));
  const file = join(folder, "people.tsv");
  const rows = Array.from({ length: count }, (_, number) => rowOf(number));
  await writeFile(file, rows.map((row) => `${row.join("\t")}\n`).join(""));
  const additions = rows.map((row) => ({
    type: "add" as const,
    set: Object.fromEntries(NAMES.map((name, index) => [name, row.slice(index, index + 1)])),
  }));
  const connections = new Connections();
  const connector = await connect(connections, server);
  const client = converse(product.client(new URL(server.url)), server.password);

  return {
    heats: [
      {
        direction: "out",
        tool: product.tools.out,
        reset: () => server.run("truncate table people"),
        native: async () => Number(/\d+/.exec(await client.ask(product.load(file)))),
        async ours() {
          let done = 0;
          for (let start = 0; start < count; start += BATCH_SIZE) {
            const batch = additions.slice(start, start + BATCH_SIZE);
            const outcomes = await connector.write("person", batch);
            done += outcomes.filter(({ status }) => status === "done").length;
          }
          return done;
        },
      },
      {
        direction: "in",
        tool: product.tools.in,
        native: async () => linesIn(await client.ask(product.unload)),
        async ours() {
          let read = 0;
          for await (const { entries } of connector.read()) read += entries.length;
          return read;
        },
      },
    ],
    async close() {
      client.end();
      await connections.close();
      await server.destroy();
      await rm(folder, { recursive: true });
    },
  };
}

function connect(
  connections: Connections,
  server: { url: string; password: string },
): Promise<Connector> {
  const flows = Object.fromEntries(NAMES.map((name) => [name, name]));
  const person = { table: "people", anchor: "id", project: true, import: flows };
  const db = { kind: "sql", url: server.url, password: server.password, objects: { person } };
  const text = JSON.stringify({ name: "bench", connectors: { db } });
  const [plan] = parseTopology(text, { folder: ".", env: {} }).connectors;
  if (!plan) throw new Error("The topology has no connector");
  return connections.connect(plan);
}

function converse([program = "", ...flags]: string[], password: string) {
  const env = { ...process.env, PGPASSWORD: password, MYSQL_PWD: password };
  const child = spawn(program, flags, { env, stdio: ["pipe", "pipe", "inherit"] });
  child.stdout.setEncoding("latin1");
  return {
    end: () => child.stdin.end(),
    ask: (command: string) =>
      new Promise<string>((resolve) => {
        const chunks: string[] = [];
        child.stdout.removeAllListeners("data").on("data", (chunk: string) => {
          chunks.push(chunk);
          if (chunks.slice(-2).join("").endsWith(END))
            resolve(chunks.join("").slice(0, -END.length));
        });
        child.stdin.write(`${command}\nselect '${END.trim()}';\n`);
      }),
  };
}

function linesIn(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

function rowOf(number: number): string[] {
  const login = `person${number}`;
  const hired = `20${10 + (number % 15)}-0${1 + (number % 9)}-${10 + (number % 18)}`;
  return [
    String(number + 1),
    login,
    "Ana",
    `Reyes ${number}`,
    `${login}@example.com`,
    "Engineer",
    hired,
  ];
}
