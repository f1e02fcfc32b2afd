import fc from "fast-check";
import { expect, it } from "vitest";
import { RejoinError } from "../../functions/model/errors.ts";
import { searchSince } from "../kit/change-search-contract.js";
import { damaged, holds, timeout } from "./cases.js";

/** Every JSON text that differs in one part, also inside JSON that is held as text. */
function variantsOf(value, replacementsOf) {
  const others = replacementsOf(value);
  if (typeof value === "string" && /^[[{]/.test(value)) {
    return variantsOf(JSON.parse(value), replacementsOf).map((one) => JSON.stringify(one));
  }
  if (typeof value !== "object" || value === null) return others;
  const inner = Object.entries(value).flatMap(([key, part]) =>
    variantsOf(part, replacementsOf).map((one) =>
      Object.assign(structuredClone(value), { [key]: one }),
    ),
  );
  return [...others, ...inner];
}

const ofAnotherType = (value) => [typeof value === "boolean" ? "true" : true];
const farOff = (value) =>
  ({ number: [-1, 0, 0.5, 249_999_999_999, 2 ** 53, 1e308], string: ["", "?", "9".repeat(30)] })[
    typeof value
  ] ?? [];

/** `open` gives a connector, and may give a way to make one change that a search must then find. */
export function keepsItsCheckpoint(name, open) {
  it(`${name} follows its own, distrusts what is not one, and never crashes`, {
    timeout,
  }, async () => {
    const { connector, change } = await open();
    const own = await connector.changes.checkpoint();
    await change?.();
    const search = (text) => searchSince(connector, text);
    const followed = await search(own);
    expect(followed.entries).toHaveLength(change ? 1 : 0);
    expect((await search(followed.checkpoint)).checkpoint).toBeTypeOf("string");

    async function expectDistrust(text) {
      const { checkpoint, entries, gone } = await search(text);
      expect({ text, checkpoint, entries, gone }).toEqual({ text, entries: [], gone: [] });
    }
    const cut = fc.noBias(fc.nat(own.length - 1)).map((length) => own.slice(0, length));
    await holds(25, fc.oneof(cut, fc.string({ unit: "binary" }), fc.json()), expectDistrust);
    for (const variant of variantsOf(own, ofAnotherType)) await expectDistrust(`${variant}`);

    // What is well formed may be trusted: only the state, or the digest of a carried one, vouches for it.
    const survives = (text) =>
      search(text).then(
        () => {},
        (error) => void expect(error, text).toBeInstanceOf(RejoinError),
      );
    for (const text of variantsOf(own, farOff)) await survives(text);
    await holds(15, damaged(fc.constant(own), '09af-.":,\\'), survives);
  });
}
