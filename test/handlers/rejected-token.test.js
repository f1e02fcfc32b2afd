import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { putHealth } from "../../functions/store/records/connectors.ts";
import { TOKEN } from "../kit/scim/front.js";
import { identityCenterForFile } from "../kit/scim/identity-center.js";
import { hrToScim } from "../kit/scim/story.js";
import { instanceOverFiles } from "./instance.js";

const center = identityCenterForFile();

test("the poller reports a token that is rejected, and then that it is not", async () => {
  const { site, folder, invoke, metrics, lines } = await instanceOverFiles();
  site.file = hrToScim(center, { profile: "identity-center" }, site.folder);
  await writeFile(join(folder, "rejoin.yaml"), JSON.stringify(site.file));
  await putHealth(site.home.table, "app", { error: "The last run could not read it." });

  center.token = "another";
  await invoke("poller", { connector: "app" });
  center.token = TOKEN;
  await invoke("poller", { connector: "app" });

  expect(metrics.filter(({ name }) => name === "RejectedToken")).toMatchObject([
    { value: 1, dimensions: { service: "Rejoin", connector: "app" } },
    { value: 0 },
  ]);
  expect(JSON.stringify(lines)).not.toContain(TOKEN);
});
