import type { CsvSettings } from "../../config/kinds/csv.ts";
import { likelyMeant } from "../../config/nearest.ts";
import type { ConnectorPlan, Space } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Connector } from "../contract.ts";
import { FileConnector } from "../file/connector.ts";
import type { StoredFile } from "../file/stored-file.ts";
import type { Sheet } from "./header.ts";
import { readPages } from "./read.ts";
import { revise } from "./revise.ts";
import { MAX_ROW_LENGTH, MAX_ROW_LENGTH_WITH_LISTS } from "./rows.ts";

export function csvConnector(plan: ConnectorPlan<CsvSettings>, file: StoredFile): Connector {
  const sheet = sheetOf(plan, file.location);
  return new FileConnector(plan, file, {
    maxLineLength: sheet.maxRowLength,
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
  const separators = separatorsOf(space, plan.settings.objects[space.objectType]?.multiValued);
  const maxRowLength = separators.size > 0 ? MAX_ROW_LENGTH_WITH_LISTS : MAX_ROW_LENGTH;
  const { objectType: type, anchor } = space;
  return { location, type, anchor, labels, separators, maxRowLength };
}

/** A misspelt column would leave each of its cells as one value, without a word. */
function separatorsOf(space: Space, stated: Record<string, string> = {}): Map<string, string> {
  const separators = new Map<string, string>();
  for (const [column, separator] of Object.entries(stated)) {
    const name = column.toLowerCase();
    const problem = `\`multiValued\` of ${space.id} names "${column}"`;
    if (name === space.anchor) {
      throw new RejoinError(`${problem}, but an anchor has one value. Remove it.`);
    }
    if (!space.attributes.has(name)) {
      const meant = likelyMeant(column, [...space.attributes.values()]);
      const advice = meant ? `Did you mean "${meant}"?` : "Remove it.";
      throw new RejoinError(`${problem}, which no rule uses. ${advice}`);
    }
    separators.set(name, separator);
  }
  return separators;
}
