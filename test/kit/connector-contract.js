import { describe, it } from "vitest";
import { registerContract } from "../../functions/testing/contract.ts";

/**
 * Runs the suite that the package exports as `rejoin/testing` on one of our own connectors. `setUp`
 * is called for every test, and frees all but the connector with vitest's `onTestFinished`.
 *
 * @param {string} name
 * @param {() => Promise<import("../../functions/testing/subject.ts").Subject>} setUp
 */
export function connectorContract(name, setUp) {
  describe(`${name} keeps the connector contract`, () => registerContract(it, setUp));
}
