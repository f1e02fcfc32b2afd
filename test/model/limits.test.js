import { expect, test } from "vitest";
import { checkIdentitySize, checkObjectSize, faultOf } from "../../functions/model/limits.ts";

const fitting = { photo: ["x".repeat(49_999_000)] };
const oversized = { photo: ["é".repeat(25_000_000)] };

test("an object's values may take 50 MB, counted in bytes", () => {
  expect(faultOf({ anchor: "1", attributes: fitting })).toBeUndefined();
  expect(faultOf({ anchor: "1", attributes: oversized })).toBe("its values take more than 50 MB");
  expect(() => checkObjectSize(oversized)).toThrow("more than 50 MB");
});

test("each link may contribute 50 MB", () => {
  const links = { hr: { values: fitting }, directory: { values: fitting }, book: {} };
  expect(() => checkIdentitySize({ links })).not.toThrow();
  expect(() => checkIdentitySize({ links: { hr: { values: oversized } } })).toThrow("50 MB");
});
