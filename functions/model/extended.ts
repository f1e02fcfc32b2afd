/**
 * `{ ...record, ...more }`, for hot paths. On Node 20 a spread that adds keys is ten times as slow,
 * and gives each copy a shape of its own, which throws away the optimised code that reads it.
 */
export function extended<Base extends object, const More extends object>(
  record: Base,
  more: More,
): Omit<Base, keyof More> & More {
  return Object.assign({}, record, more);
}
