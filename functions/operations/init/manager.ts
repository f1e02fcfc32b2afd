import { allMatch, type Column } from "./sample.ts";
import { isCalled } from "./usual-names.ts";

const MANAGER = /manager|mgr|reportsto|supervisor|boss|vorgesetzt/;
/** Such a number is in many a column by chance. */
const SMALL_NUMBER = /^\d{1,3}$/;

/** The column whose values name other rows by `target`, and why it is taken to. */
export function managerBy(target: Column, others: readonly Column[]) {
  const known = new Set(target.values);
  const hitsIn = ({ values }: Column) => values.filter((value) => known.has(value)).length;
  const named = others.find(
    (column) => isCalled(column, MANAGER) && hitsIn(column) > column.values.length / 2,
  );
  const column =
    named ?? others.find((one) => hitsIn(one) === one.filled && isHierarchy(one, target));
  return column && { column, hits: hitsIn(column) };
}

/** Somebody is at the top, and somebody has several under them. */
function isHierarchy(column: Column, target: Column): boolean {
  const { filled, values } = column;
  return filled < target.filled && new Set(values).size < filled && !allMatch(column, SMALL_NUMBER);
}
