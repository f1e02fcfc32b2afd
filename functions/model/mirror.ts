/** The metaverse attributes that say where an entry of a mirrored tree is. */
export const PLACE = {
  /** The first part of its DN, as it is spelled there. */
  rdn: "entryrdn",
  /** A reference to its parent. An entry directly under the base has none. */
  parent: "entryparent",
  /** The key of its DN less the base, which joins it. */
  path: "entrypath",
} as const;
