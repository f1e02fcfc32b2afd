import type { CsvSettings } from "../../config/kinds/csv.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Connector } from "../contract.ts";
import { FileConnector } from "../file/connector.ts";
import type { StoredFile } from "../file/stored-file.ts";
import type { Sheet } from "./header.ts";
import { readPages } from "./read.ts";
import { revise } from "./revise.ts";
import { MAX_ROW_LENGTH } from "./rows.ts";

export function csvConnector(plan: ConnectorPlan<CsvSettings>, file: StoredFile): Connector {
  const sheet = sheetOf(plan, file.location);
  return new FileConnector(plan, file, {
    maxLineLength: MAX_ROW_LENGTH,
    read: (lines) => readPages(lines, sheet),
    revise: (lines, _type, changes) => revise(lines, sheet, changes),
  });
}

function sheetOf(plan: ConnectorPlan<CsvSettings>, location: string): Sheet {
  const [space, ...others] = plan.spaces;
  if (!space?.anchor || others.length > 0) {
    throw new RejoinError(
      `Connector ${plan.name} needs exactly one type of object, with an anchor.`,
    );
  }
  // The anchor goes first, and its spelling follows with the rest.
  const labels = new Map([[space.anchor, space.anchor], ...space.attributes]);
  return { location, type: space.objectType, anchor: space.anchor, labels };
}
