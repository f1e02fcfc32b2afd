import { spawn } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startMariaDb } from "../../test/kit/sql/mariadb.js";
import { startPostgres } from "../../test/kit/sql/postgres.js";
import type { Lab } from "../lab/lab.ts";
import { sameNames } from "../lab/topologies.ts";
import type { Contest, Heat } from "./contest.ts";
import { BATCH_SIZE, connect, readAll, writeAll } from "./ours.ts";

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
  prepare: (lab, count) => prepare(lab, product, count),
}));

async function prepare(lab: Lab, product: Product, count: number): Promise<Heat[]> {
  const server = await product.start();
  lab.atEnd(() => server.destroy());
  await server.run(TABLE);
  const file = join(await lab.folder(), "people.tsv");
  const rows = Array.from({ length: count }, (_, number) => rowOf(number));
  await writeFile(file, rows.map((row) => `${row.join("\t")}\n`).join(""));
  const additions = rows.map((row) => ({
    type: "add" as const,
    set: Object.fromEntries(NAMES.map((name, index) => [name, row.slice(index, index + 1)])),
  }));
  const person = { table: "people", anchor: "id", project: true, import: sameNames(NAMES) };
  const { url, password } = server;
  const connector = await connect(lab, { db: { kind: "sql", url, password, objects: { person } } });
  const client = converse(product.client(new URL(url)), password);
  lab.atEnd(client.end);

  return [
    {
      direction: "out",
      tool: product.tools.out,
      reset: () => server.run("truncate table people"),
      native: async () => Number(/\d+/.exec(await client.ask(product.load(file)))),
      ours: () => writeAll(connector, additions, BATCH_SIZE),
    },
    {
      direction: "in",
      tool: product.tools.in,
      native: async () => linesIn(await client.ask(product.unload)),
      ours: () => readAll(connector),
    },
  ];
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
