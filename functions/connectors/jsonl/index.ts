import type { JsonlSettings } from "../../config/kinds/jsonl.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Connector } from "../contract.ts";
import { FileConnector } from "../file/connector.ts";
import { type FileFormat, refuseWrites } from "../file/format.ts";
import { fullLength, type Lines } from "../file/lines.ts";
import type { StoredFile } from "../file/stored-file.ts";
import { framed } from "../flat/format.ts";
import type { Batches, Reader } from "../flat/layout.ts";
import { readAll } from "../flat/lists.ts";
import { readPages } from "../flat/read.ts";
import { MAX_ROW_LENGTH_WITH_LISTS, type Sheet, sheetOf } from "../flat/sheet.ts";
import { PLAIN } from "../flat/spelling.ts";
import { type Picked, picker } from "./values.ts";

const START_OF_DOCUMENT = /^\s*(\[|\{\s*$)/;
const TOO_LONG: Picked = {
  texts: [],
  fault: `the line is longer than ${MAX_ROW_LENGTH_WITH_LISTS} characters. Shorten it.`,
};

interface Row extends Picked {
  readonly line: number;
}

export function jsonlConnector(plan: ConnectorPlan<JsonlSettings>, file: StoredFile): Connector {
  const sheet = sheetOf(plan, file.location);
  const format: FileFormat = {
    maxLineLength: MAX_ROW_LENGTH_WITH_LISTS,
    hasNoHeader: true,
    read: (lines) => readPages(readRecords(lines, sheet), sheet),
    revise: () => refuseWrites(file.location),
  };
  return new FileConnector(plan, file, framed(format, plan.settings, sheet));
}

async function* readRecords(batches: Lines, sheet: Sheet): Batches<Row, Reader<Row>> {
  const pick = picker([...sheet.labels.values()]);
  const places = new Map([...sheet.labels.keys()].map((name, index) => [name, index]));
  const layout: Reader<Row> = {
    noun: "record",
    faultOf: ({ fault }) => fault,
    valuesOf: ({ texts }, name) =>
      readAll(texts[places.get(name) ?? -1] ?? [], sheet.separators.get(name), PLAIN),
  };
  let line = 0;
  let isFirst = true;
  for await (const lines of batches) {
    const rows: Row[] = [];
    for (const text of lines) {
      line++;
      if (text.trim() === "") continue;
      if (isFirst && START_OF_DOCUMENT.test(text)) {
        throw new RejoinError(
          `${sheet.location} is one JSON document, not an object on each line. Convert it, as with jq -c '.[]'.`,
        );
      }
      isFirst = false;
      const { texts, fault } = fullLength(text) > MAX_ROW_LENGTH_WITH_LISTS ? TOO_LONG : pick(text);
      rows.push({ texts, fault, line });
    }
    yield { layout, rows };
  }
}
