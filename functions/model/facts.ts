// A fact is something that a formula can read and that is no attribute: the event, the owner, an
// old value. Facts travel among the attributes, under names that no attribute can have.

const MARK = "\u0001";

export const fact = {
  /** `add`, `modify`, `rename` or `delete`: the last change. */
  event: `${MARK}event`,
  /** `import` or `export`. */
  direction: `${MARK}direction`,
  /** The connector that owns the identity. */
  owner: `${MARK}owner`,
  /** `TRUE` if the object is that system's own, and absent if we made it or are about to. */
  native: `${MARK}native`,
  /** On the way in, the object's DN or anchor. On the way out, those of the identity's sources. */
  names: `${MARK}names`,
  /** An attribute's values before the last change. */
  old: (attribute: string) => `${MARK}old${MARK}${attribute}`,
  /** An attribute's values in the identities that a reference points to. */
  borrowed: (reference: string, attribute: string) =>
    `${MARK}borrowed${MARK}${reference}${MARK}${attribute}`,
  /** What a reference points to, with each group replaced by its members. */
  flattened: (reference: string) => `${MARK}flattened${MARK}${reference}`,
  /** The names of the groups that it belongs to in a computed space. */
  groups: (space: string) => `${MARK}groups${MARK}${space}`,
  /** The DN that its account should be under. */
  parent: `${MARK}parent`,
};

export function isFact(name: string): boolean {
  return name.startsWith(MARK);
}

/** What each of these names that is a fact of one kind was made from. */
export function subjectsOf(kind: "old" | "borrowed" | "flattened", names: Iterable<string>) {
  const start = MARK + kind + MARK;
  return [...names].flatMap((name) => {
    const [attribute = "", borrowed = ""] = name.slice(start.length).split(MARK);
    return name.startsWith(start) ? { name, attribute, borrowed } : [];
  });
}
