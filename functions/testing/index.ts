import { registerContract } from "./contract.ts";
import { moduleSubject } from "./module-subject.ts";
import type { ConnectorTest, Register } from "./types.ts";

export type { AttributeRoles, ConnectorTest, Register, TestSystem } from "./types.ts";

/** Registers the tests that every connector must pass, with `test` of vitest or of `node:test`. */
export function testConnector(test: Register, connector: ConnectorTest): void {
  registerContract(test, () => moduleSubject(connector));
}
