import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { commandIn } from "../kit/command.js";
import { installPackageIn } from "../kit/package.js";
import { scratchFolder } from "../kit/site.js";

it("runs its example when it is packed and installed elsewhere", { timeout: 180_000 }, async () => {
  const folder = await scratchFolder();
  await writeFile(join(folder, "package.json"), "{}");
  await installPackageIn(folder);

  const rejoin = commandIn(folder, { program: [join(folder, "node_modules/.bin/rejoin")] });
  expect(await rejoin("init", "site")).toMatchObject({ status: 0 });
  const run = await rejoin("run", "--config", "site/rejoin.yaml", "--json");
  expect(run.status).toBe(0);
  expect(run.json().identities.reverseJoined).toBe(3);

  const program =
    'import { changes } from "rejoin"; console.log((await changes("site/rejoin.yaml")).leftOut.join())';
  const node = commandIn(folder, { program: [process.execPath] });
  expect((await node("--input-type=module", "--eval", program)).stdout).toBe("hr,directory\n");
});
