import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { csvConnector } from "../../functions/connectors/csv/index.ts";
import { localFile } from "../../functions/connectors/file/local-file.ts";
import { openFile } from "../../functions/connectors/file/open-file.ts";
import { fixedWidthConnector } from "../../functions/connectors/fixed-width/index.ts";
import { jsonlConnector } from "../../functions/connectors/jsonl/index.ts";
import { ldifConnector } from "../../functions/connectors/ldif/index.ts";
import { nameValueConnector } from "../../functions/connectors/name-value/index.ts";
import { xlsxConnector } from "../../functions/connectors/xlsx/index.ts";

const CONNECTORS = {
  csv: csvConnector,
  "fixed-width": fixedWidthConnector,
  jsonl: jsonlConnector,
  "name-value": nameValueConnector,
  xlsx: xlsxConnector,
  ldif: ldifConnector,
};

/** `{ uid: "uid", … }`: rules that copy each attribute under its own name. */
export function copies(...names) {
  return Object.fromEntries(names.map((name) => [name, name]));
}

/** A connector to a file in a new folder. Without `content` the file does not exist. */
export function fileSite(settings, content) {
  const folder = mkdtempSync(join(tmpdir(), "rejoin-file-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const plan = planFor(settings, folder);
  const { path } = plan.settings;
  if (content !== undefined) writeFileSync(path, content);
  return { ...using(plan, localFile(path)), folder, path, text: () => readFileSync(path, "utf8") };
}

/** A connector to the object that `settings.path` names. */
export async function objectSite(settings) {
  return using(planFor(settings, "/"), await openFile(settings.path));
}

function planFor(settings, folder) {
  const connectors = { ...sourcesFor(settings), file: { path: "people", ...settings } };
  const text = JSON.stringify({ name: "test", connectors });
  return parseTopology(text, { folder, env: {} }).connectors.at(-1);
}

function using(plan, file) {
  const connector = CONNECTORS[plan.settings.kind](plan, file);
  async function read(type = "person") {
    const pages = [];
    for await (const page of connector.read()) if (page.type === type) pages.push(page);
    return {
      entries: pages.flatMap((page) => page.entries),
      rejects: pages.flatMap((page) => page.rejects),
    };
  }
  const write = (...changes) => connector.write("person", changes);
  return { connector, read, write };
}

/** A topology is valid only if something imports what is exported. These are never read. */
function sourcesFor({ objects }) {
  const targets = Object.entries(objects).filter(([, rules]) => rules.export);
  return Object.fromEntries(
    targets.map(([type, rules]) => {
      const source = {
        anchor: "id",
        project: true,
        import: copies(...Object.values(rules.export)),
      };
      return [`${type}-feed`, { kind: "csv", path: `${type}.csv`, objects: { [type]: source } }];
    }),
  );
}
