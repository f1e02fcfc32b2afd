import { existsSync } from "node:fs";
import { cp, readdir } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { RejoinError } from "../../functions/model/errors.ts";
import type { InitRequest } from "../../functions/operations/init/request.ts";
import { passwordFor } from "../password-prompt.ts";
import type { GlobalOptions } from "../site.ts";
import { paint, plain, printJson, printLines } from "../terminal.ts";

type InitOptions = GlobalOptions & Partial<Omit<InitRequest, "folder" | "password">>;

// From the bundle in dist/.
const EXAMPLE = fileURLToPath(new URL("../examples/starter", import.meta.url));

export function init(folder: string, options: InitOptions): Promise<void> {
  const { from, table, bindDn, caFile, clearText, encoding } = options;
  if (from !== undefined) return describeSystem(folder, from, options);
  if (table || bindDn || caFile || clearText || encoding) {
    throw new RejoinError("Say with --from which system to look at.");
  }
  return copyExample(folder, options);
}

async function describeSystem(folder: string, from: string, options: InitOptions): Promise<void> {
  const { initFrom } = await import("../../functions/operations/init/init.ts");
  const result = await initFrom({ ...options, folder, from, password: passwordFor });
  if (options.json) return printJson(result);
  const { config, found, warnings, variables } = result;
  await printLines([
    `Found ${plain(found)}`,
    ...warnings.map((warning) => `${paint("yellow", "Warning:")} ${plain(warning)}`),
    `Wrote ${config}. Read it${variables.map((name) => `, set ${name}`).join("")}, and then:`,
    `  rejoin run --config ${config}`,
    `  rejoin dump --config ${config}`,
  ]);
}

async function copyExample(folder: string, { json }: GlobalOptions): Promise<void> {
  const files = (await readdir(EXAMPLE)).filter((name) => !name.startsWith("."));
  const taken = files.find((name) => existsSync(join(folder, name)));
  if (taken) throw new RejoinError(`${join(folder, taken)} exists already. Choose another folder.`);
  for (const name of files) await cp(join(EXAMPLE, name), join(folder, name));

  const config = join(folder, "rejoin.yaml");
  if (json) return printJson({ config, files });
  await printLines([
    `Wrote ${files.map((name) => join(folder, name)).join(", ")}. Next:`,
    `  rejoin plan --config ${config}`,
    `  rejoin run --config ${config}`,
  ]);
}
