import { cp } from "node:fs/promises";
import { expect, it, onTestFinished } from "vitest";
import { startHelpdesk } from "../../examples/own-connector/service.mjs";
import { parseTopology } from "../../functions/config/load.ts";
import { runToRest } from "../kit/at-rest.js";
import { counts, openSite } from "../kit/site.js";

// Its own test file runs in infra/package.test.js, where the package is installed.

it("the example of a connector of one's own adopts, creates, updates and suspends", async () => {
  const token = crypto.randomUUID();
  const helpdesk = await startHelpdesk(token);
  onTestFinished(helpdesk.stop);
  helpdesk.add({ login: "bo", emails: ["bo@example.test"], notes: "Mine" });
  const site = await openSite();
  const { folder } = site;
  await cp("examples/own-connector", folder, { recursive: true });
  const env = { HELPDESK_URL: helpdesk.url, HELPDESK_TOKEN: token };
  const value = parseTopology(await site.read("rejoin.yaml"), { folder, env });
  Object.defineProperty(site, "topology", { value });

  const first = await runToRest(site);
  const hr = await site.read("hr.csv");
  await site.write("hr.csv", hr.replace("Engineer", "Lead").replace(/1003.*\n/, ""));
  await runToRest(site);

  expect(first.connectors.helpdesk.exported).toEqual(counts({ added: 2, modified: 1 }));
  expect(helpdesk.matching({}).toSorted((a, b) => a.staffId - b.staffId)).toMatchObject([
    { login: "anareyes", status: "active" },
    { login: "bo", title: "Lead", notes: "Mine" },
    { login: "zoemuller", status: "suspended" },
  ]);
});
