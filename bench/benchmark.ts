/** What the command line has chosen of one benchmark. */
export interface Choice {
  readonly sizes: readonly number[];
  /** One shape or kind of connector, in place of all. */
  readonly part?: string;
}

/** Prints its figures as Markdown tables, and fails if the work that it timed was not all done. */
export interface Benchmark {
  /** Those of the figures in the manual. */
  readonly sizes: readonly number[];
  run(choice: Choice): Promise<void>;
}

/** All of the parts, or the one that is named. */
export function chosenAmong(parts: readonly string[], name: string | undefined): readonly string[] {
  if (name === undefined) return parts;
  if (!parts.includes(name))
    throw new Error(`There is no ${name}. Choose from: ${parts.join(" ")}`);
  return [name];
}

export function expectCount(what: string, found: number, wanted: number): void {
  if (found !== wanted) throw new Error(`There are ${found} ${what}, and should be ${wanted}`);
}
