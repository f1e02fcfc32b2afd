import { isBinaryAttribute } from "./binary.ts";

/** An attribute's name and its options, which may be in any order (RFC 4512, 2.5). */
export interface Description {
  /** In lower case, with its options. */
  readonly name: string;
  /** The same for all descriptions of one attribute. */
  readonly attribute: string;
  readonly isBinary: boolean;
  /** Active Directory gives a long list in ranges. */
  readonly isRange: boolean;
}

// The `=` and `*` are for `;range=0-*`.
const DESCRIPTION = /^[a-z0-9][a-z0-9._;=*-]*$/i;
/** These only say how values travel, while `cn;lang-de` is an attribute of its own. */
const TRANSFER_OPTION = /^(binary$|range=)/;
const MOST_REMEMBERED = 10_000;

/** A file spells the same few on every line. */
const remembered = new Map<string, Description>();

/** Nothing when the text is no description. */
export function parseDescription(text: string): Description | undefined {
  return remembered.get(text) ?? (DESCRIPTION.test(text) ? describe(text) : undefined);
}

export function describe(text: string): Description {
  const known = remembered.get(text);
  if (known) return known;
  // A copy, since a slice of text would keep its whole chunk of the file in memory.
  const spelling = structuredClone(text);
  const name = spelling.toLowerCase();
  const [type, ...options] = name.split(";");
  const description = {
    name,
    attribute: [type, ...options.filter((option) => !TRANSFER_OPTION.test(option)).sort()].join(
      ";",
    ),
    isBinary: isBinaryAttribute(name),
    isRange: name.includes(";range="),
  };
  if (remembered.size < MOST_REMEMBERED && DESCRIPTION.test(text))
    remembered.set(spelling, description);
  return description;
}
