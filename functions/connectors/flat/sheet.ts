import { likelyMeant } from "../../config/nearest.ts";
import type { FlatObjects } from "../../config/schema/flat-file.ts";
import type { Space } from "../../config/topology.ts";
import { ObjectError, RejoinError } from "../../model/errors.ts";
import { placeOf } from "../file/lines.ts";

/** In characters. */
export const MAX_ROW_LENGTH = 1_000_000;
/** Where a record holds several values of one attribute: room for an object of 50 MB. */
export const MAX_ROW_LENGTH_WITH_LISTS = 64_000_000;

/** What the topology expects of a file. */
export interface Sheet {
  readonly location: string;
  readonly type: string;
  readonly anchor: string;
  /** The spelling of every column that is needed, by attribute, with the anchor first. */
  readonly labels: ReadonlyMap<string, string>;
  /** By attribute, for the columns that hold several values. */
  readonly separators: ReadonlyMap<string, string>;
  /** In characters. A longer row is refused alone, unless its quote may hide others. */
  readonly maxRowLength: number;
  /** For messages. */
  placeOf(line: number): string;
}

interface FlatPlan {
  readonly name: string;
  readonly spaces: readonly Space[];
  readonly settings: { readonly objects: FlatObjects };
}

export function sheetOf(plan: FlatPlan, location: string): Sheet {
  const [space, ...others] = plan.spaces;
  if (!space?.anchor || others.length > 0) {
    throw new RejoinError(
      `Connector ${plan.name} needs exactly one type of object, with an anchor.`,
    );
  }
  // The anchor goes first, and its spelling follows with the rest.
  const labels = new Map([[space.anchor, space.anchor], ...space.attributes]);
  const separators = separatorsOf(space, plan.settings.objects[space.objectType]?.multiValued);
  return {
    location,
    type: space.objectType,
    anchor: space.anchor,
    labels,
    separators,
    maxRowLength: separators.size > 0 ? MAX_ROW_LENGTH_WITH_LISTS : MAX_ROW_LENGTH,
    placeOf: (line) => placeOf(location, line),
  };
}

/** Throws for an attribute that no rule names. */
export function labelOf({ labels }: Sheet, attribute: string): string {
  const label = labels.get(attribute);
  if (label === undefined) throw new ObjectError(`No rule names the column ${attribute}.`);
  return label;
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
