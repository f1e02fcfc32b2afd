import { RejoinError } from "../../model/errors.ts";
import { allMatch, type Column, extentOf, repeatsIn, type Sample } from "./sample.ts";
import { holdsAddresses, isCalled } from "./usual-names.ts";

export interface Anchor {
  readonly columns: readonly string[];
  readonly reason: string;
  /** Present if it may change for a person. */
  readonly warning?: string;
}

interface Candidate {
  readonly column: Column;
  readonly kind: string;
  readonly isStable: boolean;
}

const PLAIN_ID =
  /^(id|uuid|guid|number|key|(user|member|record|object|unique|external)(id|guid|uuid))$/;
const UUID = /^\{?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\}?$/i;
const CODE = /^[a-z]{0,4}[-_]?\d+$/i;
const CHANGEABLE = { login: "a login", mail: "a mail address", displayName: "a name" };

/** The best column that is always filled and unique. Throws `RejoinError` if there is none. */
export function proposeAnchor(sample: Sample, usual: ReadonlyMap<string, Column>): Anchor {
  const { primaryKey = [] } = sample;
  if (primaryKey.length > 1) return { columns: primaryKey, reason: "the primary key" };
  const candidates = candidatesIn(sample, usual);
  const best = candidates.find(({ column }) => !flawOf(column, sample));
  const passedOver = candidates.slice(0, best && candidates.indexOf(best));
  const flaws = [...new Set(passedOver.map(({ column }) => column))]
    .map((column) => ` ${JSON.stringify(column.name)} ${flawOf(column, sample)}.`)
    .join("");
  if (!best) {
    throw new RejoinError(
      `Nothing can be the anchor: no id, login, address or name is always filled and unique.${flaws} Add an id that never changes, such as an employee number.`,
    );
  }
  const { column, kind, isStable } = best;
  const evidence =
    sample.rowCount > 0 ? `filled and unique in ${extentOf(sample)}` : "with no rows to try it on";
  const warning = `There is no stable id, so the anchor is ${kind}. If it changes, that reads as a leaver and a joiner.${flaws}`;
  return {
    columns: [column.name],
    reason: `${kind}, ${evidence}`,
    warning: isStable ? undefined : warning,
  };
}

/** Best first. */
function candidatesIn(sample: Sample, usual: ReadonlyMap<string, Column>): Candidate[] {
  const { columns, primaryKey = [] } = sample;
  const isOtherwiseKnown = (column: Column) =>
    holdsAddresses(column) ||
    [...usual].some(([name, one]) => one === column && name !== "employeeId");
  const unknown = columns.filter((column) => !isOtherwiseKnown(column));
  const keys = columns.filter(({ name }) => primaryKey.includes(name));
  const stable: [string, (column: Column) => boolean][] = [
    ["the primary key", (column) => keys.includes(column)],
    ["an employee number", (column) => column === usual.get("employeeId")],
    ["an id", (column) => isCalled(column, PLAIN_ID)],
    ["a UUID", (column) => allMatch(column, UUID)],
    ["a code in the first column", (column) => column === columns[0] && isCode(column)],
  ];
  return [
    ...stable.flatMap(([kind, fits]) =>
      unknown.filter(fits).map((column) => ({ column, kind, isStable: true })),
    ),
    ...keys.map((column) => ({ column, kind: "a primary key with a meaning", isStable: false })),
    ...Object.entries(CHANGEABLE).flatMap(([name, kind]) => {
      const column = usual.get(name);
      return column ? [{ column, kind, isStable: false }] : [];
    }),
  ];
}

/** 1, 2, 3, … may be the place of a row, which the next export gives to somebody else. */
function isCode(column: Column): boolean {
  const [first] = column.values;
  const counts = column.values.every((value, index) => Number(value) === Number(first) + index);
  return allMatch(column, CODE) && !(counts && Number(first) <= 2);
}

function flawOf(column: Column, { rowCount }: Sample): string | undefined {
  if (column.filled < rowCount) return `is empty in ${rowCount - column.filled} of ${rowCount}`;
  if (column.values.length > column.filled) return "has several values for some";
  const repeats = repeatsIn(column);
  return repeats > 0 ? `is repeated in ${repeats} of ${rowCount}` : undefined;
}
