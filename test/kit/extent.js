/** CI has time for some of each kind of fault and limit. `THOROUGH=1 npm test` runs them all. */
export const isThorough = Boolean(process.env.THOROUGH);
