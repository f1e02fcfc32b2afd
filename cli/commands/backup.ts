import { backup, restore } from "../../functions/operations/backup/backup.ts";
import { patiently } from "../../functions/operations/patience.ts";
import { actorOf } from "../actor.ts";
import { type GlobalOptions, withSite } from "../site.ts";
import { plain, printJson, printLines } from "../terminal.ts";

export function backupCommand(file: string, options: GlobalOptions): Promise<void> {
  return withSite(options, async (site) => {
    const summary = await patiently(() => backup(site, file));
    const line = `Wrote ${summary.items.toLocaleString("en")} items to ${file}. It holds personal data.`;
    await (options.json ? printJson(summary) : printLines([line]));
  });
}

export function restoreCommand(file: string, options: GlobalOptions & { replace?: boolean }) {
  return withSite(
    options,
    async (site) => {
      const summary = await restore(site, file, await actorOf(site), options.replace);
      const line = `Restored the state of ${plain(summary.createdAt)}. Try rejoin plan before the next run.`;
      await (options.json ? printJson(summary) : printLines([line]));
    },
    { createsState: true },
  );
}
