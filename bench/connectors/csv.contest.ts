import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { parse } from "csv-parse";
import { stringify } from "csv-stringify/sync";
import { fileContest } from "./files.ts";

export const contests = [
  fileContest({
    settings: { kind: "csv" },
    write: (people) => stringify([...people], { header: true }),
    async parse(path) {
      let count = 0;
      await pipeline(
        createReadStream(path),
        parse({ columns: true }).on("data", () => count++),
      );
      return count;
    },
  }),
];
