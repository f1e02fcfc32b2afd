import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { parseTopology } from "../../config/load.ts";
import { RejoinError } from "../../model/errors.ts";
import { check } from "../check.ts";
import { formatTopology, type Proposal } from "./draft.ts";
import type { InitRequest } from "./request.ts";

export interface Initialised {
  readonly config: string;
  /** What `check` says of the system. */
  readonly found: string;
  readonly warnings: readonly string[];
  /** What must be set in the environment for the file to load. */
  readonly variables: readonly string[];
}

const OPTIONS = {
  table: "--table",
  bindDn: "--bind-dn",
  caFile: "--ca-file",
  clearText: "--clear-text",
  encoding: "--encoding",
} as const;

/** Looks at a system, and writes a first topology that reads it. The system is not written to. */
export async function initFrom(request: InitRequest): Promise<Initialised> {
  const { folder } = request;
  const config = join(folder, "rejoin.yaml");
  if (existsSync(config)) throw new RejoinError(`${config} exists already. Choose another folder.`);
  const proposal = await propose(request);
  const text = formatTopology(basename(resolve(folder)) || "rejoin", proposal);
  const [result] = Object.values(await check(parseTopology(text, { folder, env: proposal.env })));
  if (!result?.ok) throw new RejoinError(result?.message);
  await mkdir(folder, { recursive: true });
  await writeFile(config, text, { flag: "wx" });
  const warnings = proposal.types.flatMap((type) => type.warnings);
  return { config, found: result.message, warnings, variables: Object.keys(proposal.env) };
}

async function propose(request: InitRequest): Promise<Proposal> {
  const scheme = /^([a-z][a-z0-9+]+):\/\//i.exec(request.from)?.[1]?.toLowerCase() ?? "s3";
  if (scheme === "s3") {
    allowOnly(request, "a file", "encoding");
    return (await import("./from-csv.ts")).proposeFromCsv(request);
  }
  if (scheme === "ldap" || scheme === "ldaps") {
    allowOnly(request, "a directory", "bindDn", "caFile", "clearText");
    return (await import("./from-ldap.ts")).proposeFromLdap(request);
  }
  allowOnly(request, "a database", "table", "caFile", "clearText");
  return (await import("./from-sql.ts")).proposeFromSql(request);
}

function allowOnly(request: InitRequest, source: string, ...allowed: (keyof typeof OPTIONS)[]) {
  const given = new Map(Object.entries(request));
  for (const [key, option] of Object.entries(OPTIONS)) {
    if (given.get(key) === undefined || allowed.some((name) => name === key)) continue;
    throw new RejoinError(`${option} does not apply to ${source}.`);
  }
}
