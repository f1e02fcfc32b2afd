/** CI has time for some of each kind of fault. `REJOIN_FAULTS=all npx vitest run test/faults` has all. */
export const isThorough = process.env.REJOIN_FAULTS === "all";
