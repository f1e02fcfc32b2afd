import { test } from "node:test";
import { testConnector } from "rejoin/testing";
import { startHelpdesk } from "./service.mjs";

testConnector(test, {
  module: new URL("helpdesk.ts", import.meta.url),
  attributes: { key: "login", text: "name", optional: "title", list: "emails", unmanaged: "notes" },
  async setUp() {
    const token = crypto.randomUUID();
    const helpdesk = await startHelpdesk(token);
    return {
      settings: { url: helpdesk.url },
      secrets: { token },
      plant: (user) => helpdesk.add(user),
      peek: (login) => helpdesk.matching({ login })[0].notes,
      tearDown: () => helpdesk.stop(),
    };
  },
});
