import { onTestFinished, vi } from "vitest";
import { Connection } from "../../functions/connectors/ldap/connection.ts";

/** Lets a test act just before each operation that the connector sends. */
export function beforeEachOperation(act) {
  const { send } = Connection.prototype;
  const spy = vi.spyOn(Connection.prototype, "send").mockImplementation(async function (...sent) {
    await act(sent[0], this);
    return send.apply(this, sent);
  });
  onTestFinished(() => spy.mockRestore());
}
