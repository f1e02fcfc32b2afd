// An attribute's description is its name and its options, in any order (RFC 4512, 2.5).
// All are in lower case here.

/** These only say how values travel, while `cn;lang-de` is an attribute of its own. */
const TRANSFER_OPTION = /^(binary$|range=)/;

/** The same for all descriptions of one attribute. */
export function attributeOf(description: string): string {
  if (!description.includes(";")) return description;
  const [name, ...options] = description.split(";");
  return [name, ...options.filter((option) => !TRANSFER_OPTION.test(option)).sort()].join(";");
}
