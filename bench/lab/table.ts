/** A number is a count. */
export type Cell = string | number;

/** Starts a Markdown table: first the columns that name a row, then those that hold figures. */
export function printHead(labels: readonly Cell[], figures: readonly Cell[]): void {
  console.log();
  printRow(...labels, ...figures);
  printRow(...labels.map(() => "---"), ...figures.map(() => "--:"));
}

export function printRow(...cells: readonly Cell[]): void {
  console.log(`| ${cells.map((cell) => cell.toLocaleString("en")).join(" | ")} |`);
}

/** A table with a row for each case and a column for each size, and the memory at the last size. */
export function printBySize(
  unit: string,
  bySize: ReadonlyMap<number, ReadonlyMap<string, { seconds: number; megabytes: number }>>,
): void {
  const sizes = [...bySize.keys()].map((size) => size.toLocaleString("en"));
  const columns = [...bySize.values()];
  printHead(["Case"], [...sizes.map((size) => `${size} ${unit}`), `Memory at ${sizes.at(-1)}`]);
  for (const [name, { megabytes }] of columns.at(-1) ?? []) {
    const times = columns.map((cases) => inSeconds(cases.get(name)?.seconds ?? Number.NaN));
    printRow(name, ...times, inMegabytes(megabytes));
  }
}

/** Two decimals below one, one below twenty, and none above. */
export function rounded(amount: number): string {
  if (amount < 1) return amount.toFixed(2);
  return amount < 20 ? amount.toFixed(1) : Math.round(amount).toLocaleString("en");
}

export const inSeconds = (seconds: number) => `${rounded(seconds)} s`;
export const inMilliseconds = (seconds: number) => `${Math.round(seconds * 1000)} ms`;
export const inMegabytes = (megabytes: number) => `${Math.round(megabytes)} MB`;
