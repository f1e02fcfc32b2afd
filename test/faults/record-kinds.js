import { readdirSync, readFileSync } from "node:fs";

const STORE = new URL("../../functions/store/", import.meta.url);
/** These serve the other files, and have no record of their own. */
const WITHOUT_RECORDS = ["json.ts", "pages.ts"];

/** The ways in which the source names a partition, and the sort key of a record that is one of a kind. */
const NAMINGS = [
  /(?:partition:|const [A-Z_]+ =) "(?<partition>[a-z-]{3,})"(?:, sort: "(?<sort>[a-z-]+)")?/g,
  /["`](?<partition>[a-z-]{3,}[#/][^"`]*)["`]/g,
];
const COMMENT_LINE = /^ *(\/\/|\/?\*).*/gm;

/** For each file that stores records, the kinds that its text names, such as `plan#*#refused`. */
export function kindsByFile() {
  const records = readdirSync(new URL("records", STORE))
    .filter((name) => !WITHOUT_RECORDS.includes(name))
    .map((name) => `records/${name}`);
  const files = [...records, "chunked/layout.ts", "embedded/queue.ts"];
  return new Map(files.map((file) => [file, kindsIn(readFileSync(new URL(file, STORE), "utf8"))]));
}

function kindsIn(source) {
  const code = source.replace(COMMENT_LINE, "");
  return NAMINGS.flatMap((naming) => [...code.matchAll(naming)]).map(({ groups }) => {
    const partition = groups.partition.replace(/\$\{.*?\}|(?<=[#/])$/g, "*");
    return `${partition} ${groups.sort ?? "*"}`;
  });
}

export function isOfKind([partition, sort], kind) {
  return new RegExp(`^${kind.replaceAll("*", ".+")}$`).test(`${partition} ${sort}`);
}
