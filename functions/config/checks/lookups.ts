import { type Metaverse, referredTypes } from "../compile/metaverse.ts";
import type { Faults } from "../faults.ts";
import { suggestion } from "../nearest.ts";
import { distinct, type Mention, nameOf } from "../stated/part.ts";

/** Checks that at least one of these types has the attribute. */
export function checkImported(
  attribute: Mention,
  types: readonly string[],
  metaverse: Metaverse,
  faults: Faults,
): void {
  const candidates = types.flatMap((type) => metaverse.get(type)?.attributes ?? []);
  if (candidates.some((attributes) => attributes.has(nameOf(attribute)))) return;
  const known = candidates.flatMap((attributes) =>
    [...attributes.values()].map(({ spelling }) => spelling),
  );
  const { spelling, path } = attribute;
  const advice = known.length > 0 ? suggestion(spelling, distinct(known)) : "import it";
  faults.at(path, `no connector imports "${spelling}" into ${types.join(" or ")}; ${advice}`);
}

/** Checks an attribute that is read from the identities that a reference points to. */
export function checkLookup(
  attribute: Mention,
  types: readonly string[],
  metaverse: Metaverse,
  faults: Faults,
): void {
  checkImported(attribute, distinct(types), metaverse, faults);
  const name = nameOf(attribute);
  for (const type of types) {
    const isSecret = metaverse.get(type)?.secrets.includes(name);
    if (!isSecret && referredTypes(metaverse, type, name).length === 0) continue;
    const fault = `"${attribute.spelling}" is a ${isSecret ? "secret" : "reference"} in ${type}`;
    faults.ofValue(attribute.path, `${fault}; name a plain attribute`);
  }
}
